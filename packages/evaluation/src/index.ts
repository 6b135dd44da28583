/**
 * Metrics of point predictions, intervals and classes.
 *
 * @module
 */
export {
  accuracy,
  auc,
  brier,
  type ClassTally,
  calibrationError,
  likeliest,
  logLoss,
  type OperatingPoint,
} from "./class-metrics.js";
export type { ClassCalibration } from "./classes/calibration.js";
export { coverage, crps, intervalScore, mae, type PerRow, r2, rmse } from "./metrics.js";
export type { ClassOutcome, ClassScores, Example, RegressionScores, Scored } from "./scores.js";
export type { Aim } from "./tasks/aim.js";
export type { MetricName } from "./tasks/measures.js";
