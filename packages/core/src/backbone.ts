/** The contract of a trained network. Axes: K members, B rows, F numbers, C categories, O outputs. */
import type { HostTensor, RandomTensors, Tensor } from "@quantab/tensor";
import type { Generator } from "./generator.js";
import type { Inputs } from "./inputs.js";
import type { Schedule } from "./optimizer.js";
import type { Options, OptionValues } from "./options.js";
import type { Parameters, Weights } from "./parameter.js";
import { definePlugin, type Plugin, type PluginFactory, type PluginSource } from "./plugin.js";

/** What a backbone may use to choose its first weights. */
export interface InitialContext {
  /** The training rows. */
  readonly inputs: Inputs;
  /** O. With 0 the network has no head. */
  readonly outputs: number;
  /** How many classes there are, if the target has any. */
  readonly classes?: number;
  /** Seeded. */
  readonly generator: Generator;
  /** Computes constant expressions on the training engine, for data-dependent initialisation. */
  evaluate(tensors: readonly Tensor[]): Promise<HostTensor[]>;
}

/** A batch of rows. The leading axis has length K when members draw batches of their own, and otherwise 1. */
export interface ForwardContext {
  /** [1 or K, B, F] */
  readonly numeric: Tensor;
  /** [1 or K, B, C], int32. A code equal to the column's cardinality is a level that training did not see. */
  readonly categorical: Tensor;
  /** The number of levels of each categorical column. */
  readonly cardinalities: readonly number[];
  /** The backbone's parameters, frozen ones included. */
  readonly weights: Weights;
  /** Absent at prediction. `dropoutFactor` is the schedule's, a scalar. */
  readonly training?: { readonly random: RandomTensors; readonly dropoutFactor: Tensor };
}

/** Where a backbone's published training departs from the common loop. */
export interface Protocol {
  /** Whether each of the K members shuffles the rows in its own way. Default false. */
  readonly separateBatches?: boolean;
  /** Whether an epoch leaves out its short last batch. Default false. */
  readonly dropLastBatch?: boolean;
  /** Whether each member's prediction is held within the training targets' range. Default false. */
  readonly clampPredictions?: boolean;
  /** Whether an epoch that equals the best one replaces it. Default false. */
  readonly tiesToLaterEpoch?: boolean;
  /** Whether dropout is on in the pass that feeds the objective's `initialise`. Default true. */
  readonly dropoutAtInitialisation?: boolean;
  /** Whether to stop, in place of the patience rule. Epochs count from 1. */
  shouldStop?(epoch: number, bestEpoch: number): boolean;
}

/** One member of a pack: options that replace the pack's own, where the plugin declares them. */
export interface PackMember {
  /** Options with which this same backbone is the member's network. */
  readonly backbone: OptionValues;
  /** Options for the member's optimizer. */
  readonly optimizer?: OptionValues;
  /** Options for the member's objective; those that the user set stay. */
  readonly objective?: OptionValues;
}

/** Independent networks that meet after each epoch, where an ensemble of their snapshots is chosen greedily. */
export interface Pack {
  /** Lists or draws the members. */
  members(generator: Generator): readonly PackMember[];
  /** The most snapshots in the ensemble. */
  readonly ensembleSize: number;
  /** The run ends after this many epochs in a row without a better ensemble. */
  readonly patience: number;
}

/** What a backbone does. Only `parameters` and `forward` are required. */
export interface BackboneMethods {
  /** K, the members that train as one network. Default 1. */
  readonly members?: number;
  /** The first weights. Whatever else is fitted to the data is a frozen parameter. */
  parameters(context: InitialContext): Parameters | Promise<Parameters>;
  /** `features` [K, B, D], and the head's `output` [K, B, O]. No row may depend on another. */
  forward(context: ForwardContext): { readonly features: Tensor; readonly output: Tensor };
  /** Factors at `progress`, the share of the planned steps that is done. Each defaults to 1. */
  schedule?(progress: number): Partial<Schedule>;
  /** Departures from the common loop. */
  readonly protocol?: Protocol;
  /** Present when the backbone stands for many independent networks. */
  readonly pack?: Pack;
}

/** A network, with its options chosen. */
export type Backbone = Plugin<BackboneMethods>;

/** Declares a backbone. */
export function defineBackbone<const O extends Options = Record<never, never>>(
  source: PluginSource<O, BackboneMethods>,
): PluginFactory<O, BackboneMethods> {
  return definePlugin("backbone", source);
}
