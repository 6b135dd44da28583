/** What a model scores on rows that have the target. */
import type { ClassTally } from "./class-metrics.js";

/** The scores of a model of numbers. Errors are in the target's units, unless they say otherwise. */
export interface RegressionScores {
  /** How many rows were scored. */
  readonly rows: number;
  /** The root of the mean squared error. */
  readonly rmse: number;
  /** The mean absolute error. */
  readonly mae: number;
  /** The mean prediction less the mean target. */
  readonly bias?: number;
  /** Under that metric: the mean of |error / target|, as a fraction. It and the next three are null if no row suits them. */
  readonly mape?: number | null;
  /** Under that metric: the RMSE of ln(1 + y). */
  readonly rmsle?: number | null;
  /** Under that metric: the mean Poisson deviance. */
  readonly poisson?: number | null;
  /** Under that metric: the mean Tweedie deviance, at the power 1.5. */
  readonly tweedie?: number | null;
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
  /** The share of rows whose predicted class is right. */
  readonly accuracy: number;
  /** The mean of −ln p(right class). */
  readonly logLoss: number;
  /** The area under the ROC curve, each class against the rest. Null if only one class occurs. */
  readonly auc: number | null;
  /** The mean of Σ (p − y)² over the classes, halved if there are two. */
  readonly brier?: number;
  /** Under that metric: the mean recall of the classes that occur. */
  readonly balancedAccuracy?: number | null;
  /** Under that metric: the positive class's F1 or, of more than two, the mean. Null if it neither occurs nor is predicted. */
  readonly f1?: number | null;
  /** The mean gap between the likeliest class's probability and how often it is right, in ten bins. */
  readonly calibrationError?: number;
  /** The share of rows whose 90% set holds the right class. A model of format 1 has no sets. */
  readonly setCoverage90?: number;
  /** The mean number of labels in those sets. */
  readonly setSize90?: number;
}

/** How one class fares. */
export interface ClassOutcome extends ClassTally {
  /** The class. */
  readonly label: string;
  /** Its line of the confusion table: how many of its rows were given each class. */
  readonly predicted: readonly number[];
  /** The share of its rows whose 90% set holds it. Null if it has no rows, or the model no sets. */
  readonly setCoverage90: number | null;
}

/** What a model of either task scores. */
export interface Scored {
  /** Which kind they are follows the model's `task`. */
  readonly scores: RegressionScores | ClassScores;
  /** For classes: a line for each. */
  readonly byClass?: readonly ClassOutcome[];
}

/** A held-out row's target, beside what the model said of it. */
export interface Example {
  /** The true value. */
  readonly target: number;
  /** The point prediction. */
  readonly prediction: number;
  /** The quantile at 0.05. */
  readonly low: number;
  /** The quantile at 0.95. */
  readonly high: number;
}
