/**
 * Loads a model file and predicts, in plain TypeScript: no native code and no `node:` import.
 *
 * @module
 */
export type { Explanation, Importance } from "./importance.js";
export { type LoadOptions, loadModel } from "./load.js";
export type { Model, Prediction, Rows } from "./model.js";
export type { ClassScores, Evaluation, RegressionScores } from "./scores.js";
export type { MemberSummary, Summary } from "./summary.js";
