/**
 * Pure functions from plain data to one HTML page, which needs no script and no network.
 *
 * @module
 */

export type { Analysis } from "@quantab/evaluation/comparison";
export type { Cost } from "./cost.js";
export type { Samples } from "./curves.js";
export { renderDrift } from "./drift.js";
export type { ColumnEffect, Effects } from "./effects.js";
export type { ColumnImportance } from "./importances.js";
export type { Member, MemberSummary } from "./learning.js";
export { type Figures, type ModelReport, renderModel } from "./model.js";
export type { CalibrationPoint, ClassPredictions, NumericPredictions } from "./prediction-data.js";
export { type ComparisonSection, renderStudy, type StudyReport } from "./study.js";
export type { Sweep } from "./sweeps.js";
export type { Tuning } from "./tuning.js";
