import { expect, test } from "vitest";
import { compareNoise } from "./noise.js";

const compare = (estimate: number[], reference: number[]) =>
  compareNoise(Float64Array.from(estimate), Float64Array.from(reference));

test("Spearman's correlation gives tied values their average rank", () => {
  // By hand. The centred ranks are −1.5, 0, 0, 1.5 and −1.5, −0.5, 1.5, 0.5, so ρ = 3 / √(4.5 · 5).
  expect(compare([1, 5, 5, 900], [1, 2, 4, 3]).spearman).toBeCloseTo(3 / Math.sqrt(22.5), 12);
});

test("an estimate that is twice the reference has the right order and the wrong scale", () => {
  const reference = Array.from({ length: 22 }, (_, row) => 22 - row);
  const doubled = reference.map((variance) => 2 * variance);
  expect(compare(doubled, reference)).toEqual({
    spearman: 1,
    medianRatio: 2,
    bins: [
      { reference: 6, low: 4, median: 12, high: 20 },
      { reference: 17, low: 26, median: 34, high: 42 },
    ],
  });
});

test("a reference without order or scale gives no figure, rather than NaN", () => {
  expect(compare([1, 2], [0, 0])).toMatchObject({ spearman: null, medianRatio: null });
});
