import { evaluateFlat, tensor } from "@quantab/tensor";
import { lower } from "@quantab/tensor/internal";
import { expect, test } from "vitest";
import { forward, initialise, inputsOf, randomInputs, weightsOf } from "./fixtures/harness.js";
import { mlp } from "./mlp.js";

// One number and categories of 2 and 3 levels. The last two rows each hold a level that training did not see.
const batch = inputsOf({
  rows: 3,
  numeric: [2, 3, -9],
  cardinalities: [2, 3],
  categorical: [1, 2, 2, 0, 0, 3],
});
const values = { "layer0.weight": [1, 10, 20, 100, 200, 300], "layer0.bias": [0.5] };

test("adds one row of the first matrix for each level, and none for an unseen one", async () => {
  const backbone = mlp({ layers: 1, width: 1 });
  const { features } = forward(backbone, weightsOf(await initialise(backbone, batch), values), batch);
  expect(evaluateFlat(features)).toEqual([2 + 20 + 300 + 0.5, 3 + 100 + 0.5, -9 + 10 + 0.5]);
});

test("scales numbers and levels alike", async () => {
  const backbone = mlp({ layers: 1, width: 1, inputScale: true });
  const weights = weightsOf(await initialise(backbone, batch), { ...values, scale: [2, 1, 3, 0, 1, -0.125] });
  expect(evaluateFlat(forward(backbone, weights, batch).features)).toEqual([4 + 60 - 37.5 + 0.5, 6.5, 0]);
});

test("builds nothing as large as the one-hot columns of a batch", async () => {
  const [backbone, inputs] = [mlp({ width: 4 }), randomInputs(50, 1, [1000])];
  const { output } = forward(backbone, weightsOf(await initialise(backbone, inputs)), inputs);
  const sizes = lower({ outputs: [output] }).instructions.map(({ shape }) =>
    shape.reduce((a, b) => a * b, 1),
  );
  expect(Math.max(...sizes)).toBe(1001 * 4);
});

test("starts each layer within ±1/√(fan-in), and gives Muon the hidden matrices", async () => {
  const parameters = await initialise(mlp({ layers: 2, width: 100 }), randomInputs(5, 4, [5, 16]), 100);
  const summary = Object.entries(parameters).map(([name, { role, data }]) => {
    const [bound] = evaluateFlat(tensor(data).abs().max());
    return [name, role, Number(bound.toFixed(2))];
  });
  expect(summary).toEqual([
    ["layer0.weight", "hidden", 0.2],
    ["layer0.bias", "bias", 0.2],
    ["layer1.weight", "hidden", 0.1],
    ["layer1.bias", "bias", 0.1],
    ["head.weight", "weight", 0.1],
    ["head.bias", "bias", 0.1],
  ]);
});
