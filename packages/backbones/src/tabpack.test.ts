import { createGenerator, type OptionValues } from "@quantab/core";
import { evaluateFlat } from "@quantab/tensor";
import { expect, test } from "vitest";
import { expectNear, forward, initialise, inputsOf, randomInputs, weightsOf } from "./fixtures/harness.js";
import { tabpack } from "./tabpack.js";

const { create } = tabpack.definition;
const membersOf = (options: object) => create(options).pack?.members(createGenerator(0)) ?? [];

test("embeds a number as A ⊙ [x, cos(2π(wx + b))] + c", async () => {
  const backbone = create({ width: 2, configurations: [{ layers: 1, embeddingSize: 2 }] });
  const batch = inputsOf({ rows: 1, numeric: [0.25], cardinalities: [], categorical: [] });
  const weights = weightsOf(await initialise(backbone, batch), {
    "embedding.frequency": [0.5],
    "embedding.phase": [1 / 24],
    "embedding.gain": [4, 6],
    "embedding.offset": [10, 20],
    "layer0.weight": [1, 0, 0, 1],
    "layer0.bias": [0, 0],
  });
  // By hand: a sixth of a turn has cosine ½.
  expectNear(forward(backbone, weights, batch).features, [11, 23]);
});

test("starts blind to the numbers", async () => {
  const [backbone, inputs] = [create({ width: 4 }), randomInputs(2, 3, [])];
  const { output } = forward(backbone, weightsOf(await initialise(backbone, inputs)), inputs);
  expect(evaluateFlat(output.at(1, 0))).toEqual(evaluateFlat(output.at(1, 1)));
});

test("hands each member its rates, and the fan-in of the pack's largest embedding", async () => {
  const configurations = [
    { embeddingSize: 8, lr: 0.004, muonLr: 0.05, weightDecay: 0.6 },
    { embeddingSize: 24 },
  ];
  const [first] = membersOf({ width: 200, configurations });
  expect(first.optimizer).toEqual({ lr: 0.004, muonLr: 0.05, weightDecay: 0.6 });
  expect(first.objective).toBeUndefined();
  const matrix = (await initialise(create(first.backbone), randomInputs(5, 4, [4])))["layer0.weight"];
  // Padded, the columns are 4 · 24 + 4 = 100.
  expect(matrix).toMatchObject({ shape: [4 * 8 + 4, 200], aspect: 2 });
  expect(Math.max(...matrix.data)).toBeCloseTo(0.1, 3);
});

test("draws its members from the authors' space", () => {
  const members = membersOf({ members: 256 });
  const drawn = members.map(({ backbone }) => (backbone.configurations as OptionValues[])[0]);
  const valuesOf = (name: string) => drawn.map((entry) => entry[name] as number).sort((a, b) => a - b);
  expect([...new Set(valuesOf("layers"))]).toEqual([1, 2, 3]);
  expect([...new Set(valuesOf("embeddingSize"))]).toEqual([8, 12, 16, 20, 24, 28, 32]);
  expect(valuesOf("dropout").lastIndexOf(0) / 256).toBeCloseTo(0.5, 0.7);
  const ranges = {
    frequencyScale: [0.01, 10],
    lr: [1e-4, 5e-3],
    muonLr: [1e-3, 0.1],
    weightDecay: [1e-3, 1],
    sigma: [0.01, 5],
  };
  for (const [name, [low, high]] of Object.entries(ranges)) {
    const shares = valuesOf(name).map((value) => Math.log(value / low) / Math.log(high / low));
    expect([shares[0], shares[255]], name).toEqual([expect.closeTo(0, 1), expect.closeTo(1, 1)]);
    expect(shares[128], name).toBeCloseTo(0.5, 0.7);
  }
  expect(members[0]).toMatchObject({ backbone: { paddedSize: 32 }, objective: { sigma: drawn[0].sigma } });
});
