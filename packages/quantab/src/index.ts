/**
 * From a table to a regression model with calibrated prediction intervals.
 *
 * @module
 */
export { isQuantabError, type PhaseCost, type Progress, type Row, type Warning } from "@quantab/core";
export type { Model } from "@quantab/model";
export type { Plan, PlanSummary, StudyProgress } from "@quantab/study";
export { type BenchOptions, bench } from "./bench.js";
export type { Example, FreshModel } from "./fit/fit.js";
export type { Configuration, FitOptions, PluginChoice, PresetName } from "./fit/options.js";
export { type FittedModel, fit } from "./fit.js";
export { loadModel } from "./load.js";
export { type TunedModel, type TuneOptions, tune } from "./tune.js";
