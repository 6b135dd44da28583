/** The contract of a model that owns its preprocessing and its way of fitting: any member that is no network. */
import type { Engine } from "@quantab/tensor/internal";
import type { Warning } from "./errors.js";
import type { Json, Options, OptionValues } from "./options.js";
import type { HostTensors } from "./parameter.js";
import { definePlugin, type Plugin, type PluginFactory, type PluginSource } from "./plugin.js";
import type { Table } from "./table.js";

/** What is predicted: a number or a class. */
export type Task = "regression" | "classification";

/** The levels at which every model describes its distribution. Calibration reaches all others from these. */
export const KNOT_LEVELS: readonly number[] = [0.05, 0.15, 0.3, 0.5, 0.7, 0.85, 0.95];

/** A model's answer for some rows, before calibration. */
export interface Estimate {
  /** [rows] in the target's units, or [rows, classes] of probabilities. */
  readonly values: Float64Array;
  /** [rows, 7], the quantiles at {@link KNOT_LEVELS}, if the model has a distribution. */
  readonly knots?: Float64Array;
  /** [rows], the variance of each row's noise, if the model estimates it. */
  readonly noiseVariance?: Float64Array;
  /**
   * [rows], what gaps add where training had none to learn from: a deviation or, for classes, the share of the way to
   * their frequencies. Quantab sets it, and a member does not.
   */
  readonly gapDoubt?: Float64Array;
  /** About these rows. */
  readonly warnings?: readonly Warning[];
}

/** A fitted model as a file holds it. */
export interface Stored {
  /** Goes into the file's metadata. */
  readonly state: Json;
  /** Go into its body. */
  readonly tensors: HostTensors;
}

/** A fitted model. Its tables have the columns of the training table, in the same order and of the same kinds. */
export interface Predictor {
  /** Blocks until done. With `spread` false, the knots and the noise may be left out. */
  estimate(table: Table, options: { readonly spread: boolean }): Estimate;
  /** Leaves the event loop free, where the engine can. */
  estimateAsync(table: Table, options: { readonly spread: boolean }): Promise<Estimate>;
}

/** Rows with their answers. */
export interface Labelled {
  /** The features alone. */
  readonly table: Table;
  /** Numbers, or class positions. None is missing. */
  readonly targets: Float64Array;
  /** How much each row counts, where the user said so. All are positive. */
  readonly weights?: Float64Array;
  /** Rows that share a number from 0 up belong on one side of any split, as copies of a row do. */
  readonly groups?: Int32Array;
}

/** How far a fit has come. */
export interface Progress {
  /** What is being done, such as "training". */
  readonly phase: string;
  /** Between 0 and 1, where the end is known. */
  readonly fraction?: number;
  /** The epoch that just ended, counted from 1. */
  readonly epoch?: number;
  /** The best validation error so far: RMSE in the target's units, or log loss. */
  readonly validationError?: number;
  /** A sentence to show once, such as the time that the rest should take. */
  readonly notice?: string;
  /** Since the fit began. */
  readonly elapsedMs: number;
}

/** What an estimator is given. */
export interface FitContext {
  /** One of the estimator's `tasks`. */
  readonly task: Task;
  /** The number of classes, or 0 in regression. */
  readonly classes: number;
  /** The rows to learn from. */
  readonly train: Labelled;
  /** Rows to be judged on, and not to learn from. Without them, the estimator holds rows out as it needs. */
  readonly validation?: Labelled;
  /** Where graphs run. */
  readonly engine: Engine;
  /** Decides every draw. */
  readonly seed: number;
  /** The most threads to use, where other members run beside this one. */
  readonly threads?: number;
  /** Ends the fit with the best model so far. */
  readonly signal?: AbortSignal;
  /** The time that the fit may take, for an estimator that plans by it. The signal fires when it is up. */
  readonly timeLimitMs?: number;
  /** Reports progress; the caller adds the time. */
  report(progress: Omit<Progress, "elapsedMs">): void;
}

/** What one phase of a fit cost. */
export interface PhaseCost {
  /** As progress reports name it. */
  readonly phase: string;
  /** How many times a context went through the network, in training or in prediction. */
  readonly passes: number;
  /** By the wall clock. */
  readonly seconds: number;
  /** The most resident memory that the whole process was seen to hold. */
  readonly peakBytes: number;
}

/** What a fit leaves. */
export interface Fitted extends Stored {
  /** Estimates for rows that the model did not learn from, with their targets; they calibrate it. */
  readonly heldOut: {
    /** A row for each target. */
    readonly estimate: Estimate;
    /** Numbers, or class positions. */
    readonly targets: Float64Array;
    /** Where the rows came from, if they are neither the validation rows nor a random part of the table. */
    readonly source?: string;
    /** Whether they also chose the model, which flatters its error. */
    readonly seen?: boolean;
  };
  /**
   * Options that fix what the validation rows decided, such as a number of rounds. With them it can learn again from all
   * rows, and is then given no validation rows. Without them, an estimator that needs such rows is not refitted.
   */
  readonly settled?: OptionValues;
  /** By phase. They differ from run to run, so they are not saved. */
  readonly costs?: readonly PhaseCost[];
  /** Lines for `fit` and `inspect` to show, such as the recipe and its cost. */
  readonly notes: readonly string[];
  /** What the user should know. */
  readonly warnings: readonly Warning[];
}

/** What an estimator does. */
export interface EstimatorMethods {
  /** What it can predict. */
  readonly tasks: readonly Task[];
  /** Whether it heeds the rows' `weights`. If not, a fit with weights is refused. */
  readonly weighted?: boolean;
  /** Whether it must be given validation rows, since it holds none out itself. */
  readonly needsValidation?: boolean;
  /** Learns from a table. */
  fit(context: FitContext): Promise<Fitted>;
  /** Rebuilds the model from what `fit` left. From a file, it is also given the schema that `checkEncoder` takes. */
  restore(stored: Stored, context: { readonly engine: Engine; readonly schema?: object }): Predictor;
}

/** An estimator, with its options chosen. */
export type Estimator = Plugin<EstimatorMethods>;

/** The short way to write an estimator. Quantab holds the rows out, and predicts them. */
export interface LearnerMethods extends Pick<EstimatorMethods, "tasks" | "weighted"> {
  /** Learns from `context.train`, and gives all that predicting needs. In a refit there are no validation rows. */
  learn(context: FitContext): Stored | Promise<Stored>;
  /** From what `learn` gave, a function that estimates a table's rows. */
  restore(stored: Stored, context: Parameters<EstimatorMethods["restore"]>[1]): (table: Table) => Estimate;
}

/** Declares an estimator, in full or the short way. */
export function defineEstimator<const O extends Options = Record<never, never>>(
  source: PluginSource<O, EstimatorMethods | LearnerMethods>,
): PluginFactory<O, EstimatorMethods> {
  return definePlugin("estimator", {
    ...source,
    create(options) {
      const methods = source.create(options);
      return "fit" in methods ? methods : fromLearner(methods);
    },
  });
}

function fromLearner(learner: LearnerMethods): EstimatorMethods {
  return {
    tasks: learner.tasks,
    weighted: learner.weighted,
    needsValidation: true,
    async fit(context) {
      const { validation } = context;
      const stored = await learner.learn(context);
      const none = new Float64Array();
      const estimate = validation ? learner.restore(stored, context)(validation.table) : { values: none };
      const heldOut = { estimate, targets: validation?.targets ?? none };
      return { ...stored, heldOut, settled: {}, notes: [], warnings: [] };
    },
    restore(stored, context) {
      const estimate = learner.restore(stored, context);
      return { estimate, estimateAsync: async (table) => estimate(table) };
    },
  };
}
