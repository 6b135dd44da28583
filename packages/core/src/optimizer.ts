/** The contract of an update rule. */
import type { Tensor } from "@quantab/tensor";
import type { Options } from "./options.js";
import type { ParameterTags } from "./parameter.js";
import { definePlugin, type Plugin, type PluginFactory, type PluginSource } from "./plugin.js";

/** Factors that change from step to step. */
export interface Schedule {
  /** Of the learning rate. */
  readonly rate: number;
  /** Of the rate for hidden matrices, in an optimizer that has a separate one. */
  readonly matrixRate: number;
  /** Of the weight decay. */
  readonly decay: number;
  /** Of the dropout rate. */
  readonly dropout: number;
}

/** One parameter at one step. */
export interface UpdateContext {
  /** What the backbone says of it. */
  readonly tags: ParameterTags;
  /** Its value before the step. */
  readonly value: Tensor;
  /** After clipping. */
  readonly gradient: Tensor;
  /** What `slots` named, each in the parameter's shape. */
  readonly slots: Readonly<Record<string, Tensor>>;
  /** What `rates` returned, each a scalar. */
  readonly rates: Readonly<Record<string, Tensor>>;
}

/** What an optimizer does. */
export interface OptimizerMethods {
  /** Names the state that it keeps for a parameter. Each slot starts as zeros. */
  slots(tags: ParameterTags): readonly string[];
  /** The numbers that change from step to step, under the same names each time. Steps count from 1. */
  rates(step: number, schedule: Schedule): Readonly<Record<string, number>>;
  /** The parameter and its slots after the step. */
  update(context: UpdateContext): {
    readonly value: Tensor;
    readonly slots: Readonly<Record<string, Tensor>>;
  };
}

/** An update rule, with its options chosen. */
export type Optimizer = Plugin<OptimizerMethods>;

/** Declares an optimizer. */
export function defineOptimizer<const O extends Options = Record<never, never>>(
  source: PluginSource<O, OptimizerMethods>,
): PluginFactory<O, OptimizerMethods> {
  return definePlugin("optimizer", source);
}
