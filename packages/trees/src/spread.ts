/** Each row's spread: a second, small forest that predicts the size of the first one's residuals. */
import type { Inputs } from "@quantab/core";

/** No row's spread is below the square of this, in units of the mean residual. */
export const LEAST_ROOT = 0.1;

/** The spread's inputs: the first forest's score, and then that forest's own. */
export function withScores(inputs: Inputs, scores: Float64Array): Inputs {
  const count = inputs.numericCount;
  const numeric = new Float32Array(inputs.rows * (count + 1));
  for (let row = 0; row < inputs.rows; row++) {
    numeric[row * (count + 1)] = scores[row];
    numeric.set(inputs.numeric.subarray(row * count, (row + 1) * count), row * (count + 1) + 1);
  }
  return { ...inputs, numericCount: count + 1, numeric };
}

/** The forest predicts the square root of a residual's size, which has no heavy tail. */
export function spreadOf(root: number): number {
  return Math.max(root, LEAST_ROOT) ** 2;
}
