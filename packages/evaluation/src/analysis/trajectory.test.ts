import { createGenerator } from "@quantab/core";
import { expect, test } from "vitest";
import { recordTrajectory, summariseTrajectories } from "../comparison.js";

/** Follows a fit whose targets are 0, so that each prediction is its own error. */
function follow(uncertainty: [number[], number[]], epochs: [number[], number[]][], cohorts = [2], seed = 0) {
  const [validation, test] = uncertainty.map((values) => ({
    targets: new Float64Array(values.length),
    uncertainty: Float64Array.from(values),
  }));
  const recorder = recordTrajectory({ validation, test, cohorts, generator: createGenerator(seed) });
  for (const [onValidation, onTest] of epochs) {
    recorder.record({ validation: Float64Array.from(onValidation), test: Float64Array.from(onTest) });
  }
  return recorder.trajectory();
}

/** 1,000 quiet rows that improve until epoch 5, and 1,000 noisy ones that are best at epoch 1. */
function conflict(seed: number, scale = 1) {
  const uncertainty = Array.from({ length: 2000 }, (_, row) => row);
  const epochs = [1, 2, 3, 4, 5].map((epoch): [number[], number[]] => {
    const errors = uncertainty.map((row) => scale * (row < 1000 ? 6 - epoch : epoch));
    return [errors, errors];
  });
  return follow([uncertainty, uncertainty], epochs, [2], seed);
}

test("validation rows alone place the threshold and choose the epochs", () => {
  // By hand. The validation median is 2.5, so the test rows fall in cohorts 0, 1, 1, 1. The validation sums are
  // 18, 8, 2 in cohort 0 and 2, 8, 18 in cohort 1. Test errors would have chosen epoch 2, where all are 0.
  const { global, cohorts } = follow(
    [
      [1, 2, 3, 4],
      [2.4, 2.6, 9, 9],
    ],
    [
      [
        [3, 3, 1, 1],
        [7, 1, 2, 2],
      ],
      [
        [2, 2, 2, 2],
        [0, 0, 0, 0],
      ],
      [
        [1, 1, 3, 3],
        [4, 7, 7, 7],
      ],
    ],
  );
  expect(global).toEqual({ epochs: [2], error: 0 });
  expect(cohorts[0].uncertainty).toEqual({ epochs: [3, 1], error: Math.sqrt((16 + 1 + 4 + 4) / 4) });
});

test("cohorts by uncertainty resolve a conflict that random cohorts of the same size do not", () => {
  // By hand. Together the rows are best at epoch 3, with errors of 3; apart, each half reaches 1.
  const summary = summariseTrajectories([conflict(0), conflict(1, 1.1)]);
  expect(summary).toMatchObject({ seeds: 2, bestEpoch: 3, error: expect.closeTo(3.15, 9) });
  expect(summary.cohorts[0]).toMatchObject({
    count: 2,
    // The seeds gain 2 and 2.2, whose standard error is 0.1.
    uncertainty: {
      epochs: [5, 1],
      gainPercent: expect.closeTo(200 / 3, 9),
      standardErrorPercent: expect.closeTo(10 / 3.15, 9),
      outcome: "win",
    },
    random: { epochs: [3, 3], gainPercent: expect.closeTo(0, 9), outcome: "tie" },
  });
});

test("the curves show each bin's squared error against the best epoch's", () => {
  // One epoch early, quiet rows have 4² − 3² = 7 more, and noisy rows 2² − 3² = 5 less.
  const { curves } = summariseTrajectories([conflict(0)]);
  expect(curves.map((curve) => curve.offset)).toEqual([-1, 1, 2]);
  expect(curves[0].changes).toEqual([...Array(10).fill(7), ...Array(10).fill(-5)]);
  expect(curves[2].changes).toEqual([...Array(10).fill(-8), ...Array(10).fill(16)]);
});

test("a cohort with no validation row stops with the whole", () => {
  const epochs = [2, 1, 3].map((error): [number[], number[]] => [[error, error], [error]]);
  expect(follow([[5, 5], [6]], epochs).cohorts[0].uncertainty).toEqual({ epochs: [2, 2], error: 1 });
});

test("what would give a meaningless figure is refused", () => {
  expect(() => follow([[1, Number.NaN], [1]], [])).toThrow(
    /validation uncertainties must be finite, but row 2/,
  );
  expect(() => follow([[1, 2], [1]], [], [3])).toThrow(/from 1 to the 2 validation rows, not 3/);
  expect(() => follow([[1, 2], []], [])).toThrow(/needs test rows/);
  expect(() => follow([[1, 2], [1]], [[[0], [0]]])).toThrow(/1 validation predictions for 2 rows/);
  expect(() => follow([[1, 2], [1]], [])).toThrow(/Record an epoch/);
});
