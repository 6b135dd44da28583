/** The loop's rules, on a network of one weight whose path is written out by hand. */
import { createGenerator, defineBackbone, defineObjective, defineOptimizer, parameter } from "@quantab/core";
import { referenceEngine } from "@quantab/tensor/internal";
import { describe, expect, test } from "vitest";
import { createShuffles, epochStretches } from "./batches.js";
import { createTrainer, resolveRecipe, trainNetwork, trainPack } from "./index.js";

const context = { engine: referenceEngine(), seed: 0 };
const rowsOf = (...targets) => ({
  inputs: {
    rows: targets.length,
    numericCount: 1,
    numeric: new Float32Array(targets.length),
    cardinalities: [],
    categorical: new Int32Array(0),
  },
  targets: Float64Array.from(targets),
});
// An epoch is one step, and the validation error is the weight's distance from 0.
const split = { train: rowsOf(0), validation: rowsOf(0) };

const constant = (protocol) =>
  defineBackbone({
    name: "constant",
    description: "Predicts its one weight.",
    create: () => ({
      protocol,
      parameters: () => ({ value: parameter({ shape: [1], role: "weight" }, 0) }),
      forward: ({ numeric, weights }) => ({ features: numeric, output: numeric.add(weights.value) }),
    }),
  })();
const objective = defineObjective({
  name: "half-square",
  description: "Half the squared error, unscaled.",
  create: () => ({
    outputs: 1,
    scaling: () => ({ offset: 0, scale: 1 }),
    loss: ({ output, target }) => output.at(-1, 0).sub(target).square().mul(0.5),
    predict: ({ output }) => output.at(-1, 0),
  }),
})();
const optimizerOf = (rates, update) =>
  defineOptimizer({
    name: "toy",
    description: "A toy.",
    create: () => ({ slots: () => [], rates, update }),
  })();
const following = (path, training = {}, protocol = {}) =>
  resolveRecipe({
    backbone: constant(protocol),
    objective,
    optimizer: optimizerOf(
      (step) => ({ next: path[step - 1] ?? path.at(-1) }),
      ({ value, rates }) => ({ value: rates.next.broadcast(value.shape), slots: {} }),
    ),
    training,
  });

describe("one network", () => {
  test("stops after `patience` epochs without a strictly lower error, and keeps the best weights", async () => {
    const { curve, picks } = await trainNetwork(following([5, 2, 3, -2, 1], { patience: 2 }), split, context);
    expect(curve).toEqual([5, 2, 3, 2]);
    expect([...picks[0].weights["backbone/value"].data]).toEqual([2]);
  });

  test("gives a tie to the later epoch where the backbone says so", async () => {
    const recipe = following([2, -2, 3], { epochs: 3 }, { tiesToLaterEpoch: true });
    expect((await trainNetwork(recipe, split, context)).picks[0].snapshot.epoch).toBe(2);
  });

  test("keeps the best epoch when it diverges, and fails if there is none", async () => {
    const { picks, warnings } = await trainNetwork(following([3, Number.NaN]), split, context);
    expect([picks[0].snapshot.error, warnings[0].code]).toEqual([3, "diverged"]);
    await expect(trainNetwork(following([Infinity]), split, context)).rejects.toMatchObject({
      code: "diverged",
    });
  });

  test("predicts with the moving average of its weights", async () => {
    const { curve } = await trainNetwork(
      following([8, 4, 2], { epochs: 3, averageSteps: 2 }),
      split,
      context,
    );
    expect(curve).toEqual([8, 6, 4]);
  });

  test.each([
    ["row weights", { clipNorm: 0 }, 7],
    ["clipping", { clipNorm: 1 }, 1],
    ["a cooldown, which halves the second", { clipNorm: 1, cooldown: 1, epochs: 1, epochSteps: 2 }, 1.5],
  ])("takes gradient steps under %s", async (_, training, expected) => {
    // The weighted mean of 4 and 8 is 7, which one plain step of rate 1 reaches.
    const optimizer = optimizerOf(
      (_step, { rate }) => ({ rate }),
      ({ value, gradient, rates }) => ({ value: value.sub(gradient.mul(rates.rate)), slots: {} }),
    );
    const train = { ...rowsOf(4, 8), weights: Float64Array.of(10, 30) };
    const trainer = await createTrainer(
      resolveRecipe({ backbone: constant(), objective, optimizer, training }),
      train,
      context,
    );
    await trainer.epoch();
    expect((await trainer.predict(train.inputs))[0]).toBeCloseTo(expected, 5);
  });
});

test("a pack joins an earlier snapshot of one member with a later one of another", async () => {
  // After epoch 1 the ensemble is {1}. In epoch 2 that snapshot meets the second member's −1.
  const recipes = [following([1, 9]), following([6, -1, 9])];
  const { picks, curve } = await trainPack(recipes, { ensembleSize: 4, patience: 1 }, split, context);
  expect(
    picks.map(({ member, weights, share }) => [member, weights["backbone/value"].data[0], share]),
  ).toEqual([
    [0, 1, 0.5],
    [1, -1, 0.5],
  ]);
  expect(curve).toEqual([1, 0, 0]);
});

test("an epoch sees every row once in each lane, the short last batch included", () => {
  const shuffles = createShuffles(7, 2, createGenerator(0));
  const lanes = [[], []];
  for (const stretch of epochStretches(7, 3, 0, false)) {
    for (const [i, row] of shuffles.take(stretch).entries())
      lanes[Math.floor(i / stretch.batch) % 2].push(row);
  }
  expect(lanes[0]).not.toEqual(lanes[1]);
  expect(lanes.map((lane) => lane.toSorted())).toEqual(Array(2).fill([0, 1, 2, 3, 4, 5, 6]));
});
