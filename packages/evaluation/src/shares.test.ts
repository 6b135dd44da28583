import { expect, test } from "vitest";
import { fisher, hasChanged } from "./shares.js";

test("the lady who sorts eight cups rightly has a chance of 1 in 70, and of 17 in 70 with one mistake", () => {
  expect(fisher([0, 4], [4, 4])).toBeCloseTo(2 / 70, 12);
  expect(fisher([3, 4], [1, 4])).toBeCloseTo(34 / 70, 12);
  expect(fisher([2, 4], [2, 4])).toBe(1);
});

test("large samples neither overflow nor lose the tail", () => {
  // Twice scipy.stats.hypergeom.sf(50_999, 120_000, 61_000, 100_000).
  expect(fisher([10_000, 20_000], [51_000, 100_000])).toBeCloseTo(0.0100390505, 8);
  expect(fisher([0, 20_000], [100_000, 100_000])).toBe(0);
});

test.for([
  { why: "is large and clear", before: [500, 1000], now: [650, 1000], changed: true },
  { why: "is clear but small", before: [50_000, 100_000], now: [55_000, 100_000], changed: false },
  { why: "may be the first sample's noise", before: [5, 10], now: [70_000, 100_000], changed: false },
  { why: "concerns two rows", before: [0, 20_000], now: [2, 2], changed: false },
  { why: "concerns 2% of the rows", before: [0, 20_000], now: [200, 10_000], changed: false },
])("a change that $why: $changed", ({ before, now, changed }) => {
  expect(hasChanged(before, now, 0.01)).toBe(changed);
});
