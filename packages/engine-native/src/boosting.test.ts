/** The kernel's seam. Its trees are tested in @quantab/trees. */
import type { Booster, BoostingProblem } from "@quantab/tensor/internal";
import { expect, test } from "vitest";
import { STUMP } from "./fixtures/stump.js";
import { createNativeEngine } from "./index.js";

const engine = createNativeEngine({ threads: 2 });
const create = (changes: Partial<BoostingProblem> = {}) =>
  engine.createBooster?.({ ...STUMP, ...changes }) as Booster;

test("a stump worked by hand is grown, even if its booster is released meanwhile", async () => {
  const booster = create();
  const growing = booster.grow(1);
  booster.dispose();
  expect(await growing).toEqual({
    sizes: Int32Array.of(1),
    forks: Int32Array.of(0, 0, 2, 0),
    values: Float32Array.of(-1, 3),
    losses: Float64Array.of(4),
  });
  await expect(booster.grow(1)).rejects.toThrow(/released/);
});

test.each<[string, Partial<BoostingProblem>]>([
  ["a cell beyond its bins", { bins: [4, 2] }],
  ["too few cells", { cells: STUMP.cells.slice(1) }],
  ["too few weights", { weights: STUMP.weights.slice(1) }],
  ["more rows than there are", { rows: 6 }],
  ["too many codes", { bins: [5, 33] }],
  ["more columns drawn than there are", { treeColumns: 3 }],
  ["more channels than outputs", { channels: 2 }],
  ["a target that is no number", { targets: STUMP.targets.with(0, NaN) }],
  [
    "a class that does not exist",
    { loss: "softmax", start: new Float64Array(3), targets: STUMP.targets.map(Math.abs) },
  ],
  ["a rate that is no number", { lr: NaN }],
])("a problem with %s is refused", async (_, changes) => {
  await expect(async () => create(changes).grow(1)).rejects.toThrow(/refused to boost/);
});
