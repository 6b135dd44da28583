/** How predictions for held-out rows are judged. There is one value for each row, or one for each class. */
import { deviation, mean } from "@quantab/core";
import { logLoss, rmse } from "@quantab/evaluation";

/** The log loss, or the RMSE in the target's units. */
export function errorOf(classes: number, values: Float64Array, targets: Float64Array): number {
  return (classes > 0 ? logLoss : rmse)(values, targets);
}

/** Whether the candidate's mean loss is below the baseline's by more than one standard error of their difference. */
export function clearlyBetter(
  classes: number,
  candidate: Float64Array,
  baseline: Float64Array,
  targets: Float64Array,
): boolean {
  const lossOf = (values: Float64Array, row: number): number =>
    classes > 0
      ? -Math.log(Math.max(values[row * classes + targets[row]], 1e-15))
      : (values[row] - targets[row]) ** 2;
  const gains = targets.map((_, row) => lossOf(baseline, row) - lossOf(candidate, row));
  return mean(gains) > deviation(gains, 1) / Math.sqrt(gains.length);
}

export function showError(error: number): string {
  return String(Number(error.toPrecision(4)));
}
