/** What a model scores on rows that have the target. */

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
