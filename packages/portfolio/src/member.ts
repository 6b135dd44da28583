/** The one contract of whatever learns from some rows and gives an estimate for others. */
import type { Estimate, Labelled, PhaseCost, Progress, Table, Task, Warning } from "@quantab/core";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import type { MemberSummary } from "@quantab/model";
import type { Assembly } from "@quantab/model/internal";
import type { Embedder, Schema } from "@quantab/preprocessing";
import type { Engine, Precision } from "@quantab/tensor/internal";

export interface Member {
  /** For messages, such as the plugin's name. */
  readonly name: string;
  readonly tasks: readonly Task[];
  /** Whether it heeds the rows' weights. */
  readonly weighted: boolean;
  /** Roughly, in training steps, which weighs its progress. Infinity if it cannot say. */
  readonly cost: number;
  /** What it learnt from a fold. It may offer more than one model, as a network does its best epoch and its last. */
  learn(fold: FoldRows, context: MemberContext): Promise<Learnt[]>;
}

/** Rows to learn from, and rows to be judged on. Only a lone member that holds out its own goes without those. */
export interface FoldRows {
  readonly train: Labelled;
  readonly validation?: Labelled;
}

/** What all members of a fit share. */
export interface FitEnvironment {
  readonly task: LearningTask;
  readonly schema: Schema;
  readonly engine: Engine;
  /** What the model embeds new text with, if its schema names a text model. */
  readonly embedder?: Embedder;
  readonly seed: number;
  readonly threads?: number;
  /** Of the networks' training steps. */
  readonly precision?: Precision;
  /** Ends the work with the best model so far. */
  readonly signal?: AbortSignal;
  /** The time that is left, where there is a limit. The signal fires when it is up. */
  readonly timeLimitMs?: number;
  report(progress: Omit<Progress, "elapsedMs">): void;
  /** Awaited after each epoch of a network that is no pack's, with a way to predict from the user's tables. */
  inspect?(predict: (rows: Table) => Promise<Float64Array>): Promise<void>;
}

export interface MemberContext extends FitEnvironment {
  /** The seed, made different for each member and fold. */
  readonly key: number | string;
  /** Tells that an epoch has ended, with the lowest error so far and the share of the member's `cost` that is spent. */
  onEpoch(epoch: number, error: number, spent: number): void;
}

/** One model of one member, from one fold. */
export interface Learnt {
  /** The rows that it was judged on: the fold's validation rows, if there are any and it is not alone. */
  readonly heldOut: {
    readonly targets: Float64Array;
    readonly weights?: Float64Array;
    /** Its estimates, as the task reduces them. */
    readonly reduced: Float64Array;
    /** In full, if they are not the validation rows, which could be predicted again. */
    readonly estimate?: Estimate;
    /** Where the rows came from, in that case. */
    readonly source?: string;
    /** Whether they also chose the model. */
    readonly seen?: boolean;
  };
  /** How many numbers it stores, apart from what reads text, which the members share. */
  readonly size: number;
  /** What it is made of, with shares that sum to 1. Without an error or a position, those of the whole apply. */
  readonly parts: readonly (Pick<MemberSummary, "label" | "share" | "epoch"> & Partial<MemberSummary>)[];
  readonly curve?: readonly number[];
  readonly notes?: readonly string[];
  readonly costs?: readonly PhaseCost[];
  readonly warnings: readonly Warning[];
  readonly addTo: AddTo;
  /** The same model from more rows, with what the validation rows decided kept as it is. Not every member can. */
  refit?(rows: Labelled, context: MemberContext): Promise<Refit>;
}

/** Its notes, if it has any of its own, replace those of the model that it replaces. */
export type Refit = Pick<Learnt, "addTo" | "notes" | "costs">;

/** Puts a model into an ensemble. */
export type AddTo = (assembly: Assembly, share: number) => void;
