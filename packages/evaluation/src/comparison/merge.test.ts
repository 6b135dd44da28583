import { expect, test } from "vitest";
import { mergeSources } from "./merge.js";

function source(name: string, methods: string[], datasets: string[]) {
  return {
    name,
    scores: methods.flatMap((method) => datasets.map((dataset) => ({ method, dataset, error: 1 }))),
  };
}

const cellsOf = (merged: ReturnType<typeof mergeSources>) =>
  merged.scores.map(({ method, dataset }) => `${method} on ${dataset}`);

test("a small study meets a large one on the datasets that both have, and names the rest", () => {
  const merged = mergeSources([source("study", ["mine"], ["b"]), source("paper", ["MSE"], ["a", "b"])]);
  expect(cellsOf(merged)).toEqual(["mine on b", "MSE on b"]);
  expect(merged.warnings[0].message).toBe(`Left out, because not every source has them: "a".`);
});

test("a method that two sources ran on the same dataset appears twice", () => {
  const merged = mergeSources([source("study", ["mse"], ["a"]), source("paper", ["MSE"], ["a"])]);
  expect(cellsOf(merged)).toEqual(["mse on a", "MSE (paper) on a"]);
});

test("two studies of the same method on different datasets add up", () => {
  const merged = mergeSources([source("one", ["mse"], ["a"]), source("two", ["MSE"], ["b"])]);
  expect(cellsOf(merged)).toEqual(["mse on a", "mse on b"]);
  expect(merged.warnings).toEqual([]);
});

test("a hole within a source does not cost the other methods their dataset", () => {
  const { scores } = source("paper", ["MSE", "GAR"], ["a", "b"]);
  expect(mergeSources([{ name: "paper", scores: scores.slice(0, 3) }]).scores).toHaveLength(3);
});
