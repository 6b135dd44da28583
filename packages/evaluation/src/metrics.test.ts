import { normalQuantile } from "@quantab/core";
import { expect, test } from "vitest";
import { accuracy, auc, coverage, crps, intervalScore, logLoss, mae, r2, rmse } from "./index.js";

test("point scores match hand arithmetic", () => {
  // The errors are 0, 3 and −4; the targets' variance is 8/3.
  const [predictions, targets] = [
    [1, 6, 1],
    [1, 3, 5],
  ];
  expect(rmse(predictions, targets)).toBeCloseTo(Math.sqrt(25 / 3), 12);
  expect(rmse(predictions, targets, [2, 2, 0])).toBeCloseTo(Math.sqrt(9 / 2), 12);
  expect(mae(predictions, targets)).toBeCloseTo(7 / 3, 12);
  expect(r2(predictions, targets)).toBeCloseTo(1 - 25 / 8, 12);
});

test("R² of a constant target is 1 or 0, never NaN", () => {
  expect([r2([0.1, 0.1, 0.1], [0.1, 0.1, 0.1]), r2([0.1, 0.1, 3], [0.1, 0.1, 0.1])]).toEqual([1, 0]);
});

test("an interval pays its width, and twenty times any miss", () => {
  const [low, high, targets] = [
    [0, 0, 0],
    [2, 2, 2],
    [2, -1, 2.5],
  ];
  expect(coverage(low, high, targets)).toBe(1 / 3);
  expect(intervalScore(low, high, targets, 0.1)).toBeCloseTo(2 + (20 + 10) / 3, 12);
});

test("the CRPS of a standard normal at its mean is the closed form (√2 − 1)/√π", () => {
  const levels = Array.from({ length: 500 }, (_, j) => (j + 0.5) / 500);
  expect(crps([levels.map(normalQuantile)], levels, [0])).toBeCloseTo(
    (Math.SQRT2 - 1) / Math.sqrt(Math.PI),
    4,
  );
});

test("class scores match hand arithmetic", () => {
  const probabilities = Float64Array.of(0.9, 0.1, 0.6, 0.4, 0.6, 0.4, 0.2, 0.8);
  const targets = [0, 0, 1, 1];
  expect(accuracy(probabilities, targets)).toBe(0.75);
  expect(logLoss(probabilities, targets)).toBeCloseTo(-Math.log(0.9 * 0.6 * 0.4 * 0.8) / 4, 12);
  // Of four pairs, three are in order and one is tied.
  expect(auc(probabilities, targets)).toBe(0.875);
  expect(auc(probabilities, [1, 1, 1, 1])).toBeNull();
});
