/**
 * Metrics of point predictions, intervals and classes.
 *
 * @module
 */
export { accuracy, auc, likeliest, logLoss } from "./class-metrics.js";
export { coverage, crps, intervalScore, mae, type PerRow, r2, rmse } from "./metrics.js";
export type { ClassScores, Example, RegressionScores } from "./scores.js";
