/** A model's scores on rows that have the target. */
import type { Estimate, Warning } from "@quantab/core";
import { accuracy, auc, coverage, crps, intervalScore, logLoss, mae, r2, rmse } from "@quantab/evaluation";
import { type Calibration, calibratedQuantiles } from "@quantab/evaluation/calibration";

/** The scores of a model of numbers. All but `r2` and `coverage90` are in the target's units. */
export interface RegressionScores {
  /** How many rows were scored. */
  readonly rows: number;
  /** The root of the mean squared error. */
  readonly rmse: number;
  /** The mean absolute error. */
  readonly mae: number;
  /** The share of the targets' variance that is explained. */
  readonly r2: number;
  /** The continuous ranked probability score, from 50 calibrated quantiles. */
  readonly crps: number;
  /** The share of targets between the quantiles at 0.05 and 0.95. */
  readonly coverage90: number;
  /** That interval's mean width, plus 20 times the mean distance by which the target falls outside. */
  readonly intervalScore90: number;
}

/** The scores of a model of classes. */
export interface ClassScores {
  /** How many rows were scored. */
  readonly rows: number;
  /** The share of rows whose likeliest class is right. */
  readonly accuracy: number;
  /** The mean of −ln p(right class). */
  readonly logLoss: number;
  /** The area under the ROC curve, each class against the rest. Null if only one class occurs. */
  readonly auc: number | null;
}

/** What `evaluate` finds. */
export interface Evaluation {
  /** Which kind they are follows the model's `task`. */
  readonly scores: RegressionScores | ClassScores;
  /** About the rows. */
  readonly warnings: Warning[];
}

const CRPS_LEVELS = 50;
/** Rows whose quantiles are held at once. */
const BLOCK = 10_000;

/** Without a calibration, the estimate is of classes. */
export function score(
  estimate: Estimate,
  targets: Float64Array,
  calibration?: Calibration,
): Evaluation["scores"] {
  const { values, knots, gapDeviation } = estimate;
  const rows = targets.length;
  if (!calibration) {
    return {
      rows,
      accuracy: accuracy(values, targets),
      logLoss: logLoss(values, targets),
      auc: auc(values, targets),
    };
  }
  const levels = Array.from({ length: CRPS_LEVELS }, (_, j) => (j + 0.5) / CRPS_LEVELS);
  let total = 0;
  for (let start = 0; start < rows; start += BLOCK) {
    const block = {
      values: values.subarray(start, start + BLOCK),
      knots: knots?.subarray((start * knots.length) / rows),
      gapDeviation: gapDeviation?.subarray(start),
    };
    const own = targets.subarray(start, start + BLOCK);
    total += own.length * crps(calibratedQuantiles(calibration, block, levels), levels, own);
  }
  const [low, high] = [0.05, 0.95].map((level) => calibratedQuantiles(calibration, estimate, [level]).flat());
  return {
    rows,
    rmse: rmse(values, targets),
    mae: mae(values, targets),
    r2: r2(values, targets),
    crps: total / rows,
    coverage90: coverage(low, high, targets),
    intervalScore90: intervalScore(low, high, targets, 0.1),
  };
}
