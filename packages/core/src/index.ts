/**
 * The contracts that plugins implement, and the data that passes between Quantab's packages.
 *
 * @module
 */
export {
  type Backbone,
  type BackboneMethods,
  defineBackbone,
  type ForwardContext,
  type InitialContext,
  type Pack,
  type PackMember,
  type Protocol,
} from "./backbone.js";
export {
  DataError,
  type ErrorDetails,
  isQuantabError,
  listNames,
  QuantabError,
  UsageError,
  unknownName,
  type Warning,
  type WarningDetails,
} from "./errors.js";
export {
  defineEstimator,
  type Estimate,
  type Estimator,
  type EstimatorMethods,
  type FitContext,
  type Fitted,
  KNOT_LEVELS,
  type Labelled,
  type LearnerMethods,
  type PhaseCost,
  type Predictor,
  type Progress,
  type Stored,
  type Task,
} from "./estimator.js";
export { createGenerator, type Generator } from "./generator.js";
export { type Inputs, selectInputs, takeRows } from "./inputs.js";
export { type Dataset, type DatasetLoader, type DatasetLoaderMethods, defineLoader } from "./loader.js";
export {
  type Distribution,
  defineObjective,
  type LossContext,
  type Objective,
  type ObjectiveMethods,
  type PredictContext,
  type Scaling,
} from "./objective.js";
export {
  defineOptimizer,
  type Optimizer,
  type OptimizerMethods,
  type Schedule,
  type UpdateContext,
} from "./optimizer.js";
export {
  applyHints,
  type Bounds,
  describeOption,
  type Json,
  type Option,
  type OptionHints,
  type Options,
  type OptionValues,
  resolveOptions,
  type SearchSpace,
  type ValuesOf,
} from "./options.js";
export {
  type HostTensors,
  type Parameter,
  type Parameters,
  type ParameterTags,
  parameter,
  type Weights,
} from "./parameter.js";
export {
  findPlugin,
  type HasDefinition,
  isPlugin,
  type Plugin,
  type PluginDefinition,
  type PluginFactory,
  type PluginKind,
  type PluginSource,
  type PluginSpec,
  specOf,
} from "./plugin.js";
export {
  countBelow,
  deviation,
  mean,
  normalProbability,
  normalQuantile,
  quantileOfSorted,
  standardScaling,
} from "./statistics.js";
export { type Column, type Row, selectRows, type Table, type Texts, type Written } from "./table.js";
