/** The contract of a loss. Axes everywhere: K members, B rows, O outputs, D features, Q levels, C classes. */
import type { HostTensor, RandomTensors, Tensor } from "@quantab/tensor";
import type { Task } from "./estimator.js";
import type { Generator } from "./generator.js";
import type { Json, Options } from "./options.js";
import type { Parameters, Weights } from "./parameter.js";
import { definePlugin, type Plugin, type PluginFactory, type PluginSource } from "./plugin.js";

/** An objective sees (y − offset) / scale, and its results are mapped back. */
export interface Scaling {
  /** In the target's units. */
  readonly offset: number;
  /** In the target's units; positive. */
  readonly scale: number;
}

/** What an objective is given for a batch of rows. */
export interface PredictContext<State> {
  /** [K, B, O], from the backbone's head. For classes [K, B, C·O]. */
  readonly output: Tensor;
  /** [K, B, D], the head's input. */
  readonly features: Tensor;
  /** The objective's own parameters. */
  readonly weights: Weights;
  /** What `prepare` returned. */
  readonly state: State;
  /**
   * In `loss`, new draws for every step. Elsewhere the draws are keyed by the seed and the row's content, and
   * come with a leading row axis: `uniform([K])` is [B, K].
   */
  readonly random: RandomTensors;
}

/** What a loss is given. */
export interface LossContext<State> extends PredictContext<State> {
  /** [K, B], scaled. For classes, their positions from 0 to C − 1, as floats. */
  readonly target: Tensor;
  /**
   * [K, B, …], this batch's rows of what `encode` returned; without `encode`, the target again. For classes, the
   * one-hot [K, B, C], which the loop makes.
   */
  readonly encoded: Tensor;
  /** [K, B], with mean 1 over the training set. The loop applies it to a loss that is per row. */
  readonly weight: Tensor;
}

/** A predictive distribution for each member and row, in scaled units. */
export type Distribution =
  /** `values` [K, B, Q] at rising `levels`. They may cross. */
  | { readonly kind: "quantiles"; readonly levels: readonly number[]; readonly values: Tensor }
  /** `probabilities` [K, B, Q] of the bins around `centres`, which broadcast to that shape. */
  | { readonly kind: "histogram"; readonly centres: Tensor; readonly probabilities: Tensor }
  /** Gaussian components, each tensor [K, B, components]. */
  | { readonly kind: "mixture"; readonly shares: Tensor; readonly means: Tensor; readonly deviations: Tensor }
  /** `values` [K, B, draws]. */
  | { readonly kind: "samples"; readonly values: Tensor };

/** What an objective does. Only `outputs`, `loss` and `predict` are required. */
export interface ObjectiveMethods<State = Json> {
  /**
   * What it learns; regression if absent. An objective that classifies serves any number of classes, which it
   * reads from its tensors' shapes. It has no `scaling`, `encode`, `distribution` or `noiseVariance`.
   */
  readonly task?: Task;
  /**
   * O, the width of the backbone's head. With 0 there is no head, and the objective reads `features`. For
   * classes it counts the outputs of each class, and is at least 1.
   */
  readonly outputs: number;
  /** From the raw training targets. By default their mean and population standard deviation. */
  scaling?(targets: Float64Array): Scaling;
  /** Fits bins and the like to the scaled training targets. The result is JSON, and is saved with the model. */
  prepare?(targets: Float64Array): State;
  /** [rows, …] from the scaled training targets, for labels that need float64, such as digits. */
  encode?(targets: Float64Array, state: State): HostTensor;
  /** Parameters of its own. */
  parameters?(context: { state: State; members: number; features: number; generator: Generator }): Parameters;
  /** New values for some of them, given the untrained head's mean over the training rows, [K, O]. */
  initialise?(meanOutput: HostTensor): Readonly<Record<string, Float32Array>>;
  /** [K, B] for a loss per row, or [K] for one per batch. Members are scored alone, and then averaged. */
  loss(context: LossContext<State>): Tensor;
  /** [K, B], the point prediction in scaled units. For classes, their probabilities [K, B, C]. */
  predict(context: PredictContext<State>): Tensor;
  /** Without one, intervals have the same width for every row. */
  distribution?(context: PredictContext<State>): Distribution;
  /** [K, B], an estimate of each row's noise variance, in scaled units. */
  noiseVariance?(context: PredictContext<State>): Tensor;
}

/** A loss, with its options chosen. */
export type Objective<State = unknown> = Plugin<ObjectiveMethods<State>>;

/**
 * Declares an objective.
 *
 * @example
 * export const absolute = defineObjective({
 *   name: "absolute",
 *   description: "The absolute error.",
 *   create: () => ({
 *     outputs: 1,
 *     loss: ({ output, target }) => output.at(-1, 0).sub(target).abs(),
 *     predict: ({ output }) => output.at(-1, 0),
 *   }),
 * });
 */
export function defineObjective<const O extends Options = Record<never, never>, State = null>(
  source: PluginSource<O, ObjectiveMethods<State>>,
): PluginFactory<O, ObjectiveMethods<State>> {
  return definePlugin("objective", source);
}
