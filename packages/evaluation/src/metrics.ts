/** Scores of predictions against targets. */
import { deviation, mean } from "@quantab/core";
import { unitOf } from "@quantab/core/internal";

/** One number for each row. */
export type PerRow = ArrayLike<number>;

function average(rows: number, term: (row: number) => number): number {
  let total = 0;
  for (let row = 0; row < rows; row++) total += term(row);
  return total / rows;
}

/** The root of the mean squared error, under `weights` if given. */
export function rmse(predictions: PerRow, targets: PerRow, weights?: PerRow): number {
  const unit = unitOf(targets);
  let total = 0;
  for (let i = 0; i < targets.length; i++)
    total += (weights ? weights[i] : 1) * ((predictions[i] - targets[i]) / unit) ** 2;
  return unit * Math.sqrt(total / targets.length / (weights ? mean(weights) : 1));
}

/** The mean absolute error. */
export function mae(predictions: PerRow, targets: PerRow): number {
  return average(targets.length, (i) => Math.abs(predictions[i] - targets[i]));
}

/** 1 − MSE / Var y. For equal targets it is 1 if the predictions are exact and 0 if not, as in scikit-learn. */
export function r2(predictions: PerRow, targets: PerRow): number {
  const error = rmse(predictions, targets);
  if (Array.from(targets).every((target) => target === targets[0])) return Number(error === 0);
  return 1 - (error / deviation(targets)) ** 2;
}

/** The share of targets within their interval, ends included. */
export function coverage(low: PerRow, high: PerRow, targets: PerRow): number {
  return average(targets.length, (i) => Number(low[i] <= targets[i] && targets[i] <= high[i]));
}

/**
 * The interval's width, plus 2/α times the distance by which the target falls outside it, for a central
 * interval meant to miss a share α (Gneiting and Raftery, 2007). Lower is better.
 */
export function intervalScore(low: PerRow, high: PerRow, targets: PerRow, alpha: number): number {
  return average(targets.length, (i) => {
    const outside = Math.max(0, low[i] - targets[i], targets[i] - high[i]);
    return high[i] - low[i] + (2 / alpha) * outside;
  });
}

/**
 * The continuous ranked probability score, as twice the mean pinball loss of each row's `quantiles` at
 * `levels`. Evenly spread levels make this the midpoint rule for its integral.
 */
export function crps(quantiles: readonly PerRow[], levels: readonly number[], targets: PerRow): number {
  const pinball = (row: number, j: number): number => {
    const residual = targets[row] - quantiles[row][j];
    return levels[j] * residual + Math.max(0, -residual);
  };
  return 2 * average(targets.length, (row) => average(levels.length, (j) => pinball(row, j)));
}
