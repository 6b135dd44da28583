/**
 * Loads a model file and predicts, in plain TypeScript: no native code and no `node:` import.
 *
 * @module
 */

export type { Aim, ClassOutcome, ClassScores, MetricName, RegressionScores } from "@quantab/evaluation";
export type { ContributionOptions, Contributions } from "./contributions.js";
export type { ColumnDrift, Drift, DriftChange, DriftShare } from "./drift.js";
export type { GroupScores } from "./groups.js";
export type { Explanation, Importance } from "./importance.js";
export { loadModel } from "./load.js";
export type { AnyRow, Evaluation, Model, Prediction, PredictOptions, Rows } from "./model.js";
export type { LoadOptions } from "./predictor.js";
export type { MemberSummary, Summary } from "./summary.js";
export type { TargetDrift } from "./target-drift.js";
