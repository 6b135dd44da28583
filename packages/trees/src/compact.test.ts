import { deviation } from "@quantab/core";
import { expect, test } from "vitest";
import { compactTrees } from "./compact.js";
import { fitWith, untidy } from "./fixtures/fits.js";
import { restoreTrees } from "./predictor.js";
import { readTrees } from "./stored.js";

const train = untidy(300, 0, 1);

test.each(["symmetric", "leafwise"])(
  "%s trees keep every fork, and without noise every leaf",
  async (growth) => {
    const { fitted } = await fitWith(train, { rounds: 30, patience: 0, growth });
    const compact = compactTrees(fitted, 0);
    expect(readTrees(compact).forest).toEqual(readTrees(fitted).forest);
    const moves = compact.tensors["forest/moves"].data;
    const damaged = {
      ...compact.tensors,
      "forest/moves": { shape: [moves.length], data: moves.with(0, -1) },
    };
    expect(() => restoreTrees({ ...compact, tensors: damaged })).toThrow(/damaged/);
  },
);

test("rounding moves predictions by a half to the whole of the noise, and keeps the leaves' order", async () => {
  const { fitted } = await fitWith(train, { rounds: 100, patience: 0, spread: false });
  const compact = compactTrees(fitted, 0.02);
  const [before, after] = [fitted, compact].map(
    (own) => restoreTrees(own).estimate(train.table, { spread: false }).values,
  );
  const moved = deviation(after.map((value, row) => value - before[row])) / deviation(train.targets);
  expect(moved).toBeGreaterThan(0.009);
  expect(moved).toBeLessThan(0.022);
  const [exact, rounded] = [fitted, compact].map((own) => readTrees(own).forest.values);
  const ordered = [...exact.keys()].sort((i, j) => exact[i] - exact[j]).map((i) => rounded[i]);
  expect(ordered).toEqual(ordered.toSorted((a, b) => a - b));
});
