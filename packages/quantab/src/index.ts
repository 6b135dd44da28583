/**
 * From a table to a model of numbers or classes, with calibrated uncertainty.
 *
 * @module
 */
export { isQuantabError, type PhaseCost, type Progress, type Row, type Warning } from "@quantab/core";
export type { Example } from "@quantab/evaluation";
export type { Model } from "@quantab/model";
export type { Configuration, MemberChoice, PluginChoice, PresetName } from "@quantab/portfolio";
export type { Plan, PlanSummary, StudyProgress } from "@quantab/study";
export { type BenchOptions, bench } from "./bench.js";
export type { FreshModel } from "./fit/fit.js";
export type { FitOptions } from "./fit/options.js";
export type { Features } from "./fit/typed.js";
export { type FittedModel, fit } from "./fit.js";
export { loadModel } from "./load.js";
export { type TunedModel, type TuneOptions, tune } from "./tune.js";
