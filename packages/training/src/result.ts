import type { HostTensors, Warning } from "@quantab/core";
import type { Snapshot } from "./contender.js";
import type { RunContext, Trainer } from "./trainer.js";

/** A {@link RunContext} that can be followed and stopped. */
export interface WatchedContext extends RunContext {
  /** Ends training with the best model so far. */
  readonly signal?: AbortSignal;
  /** Awaited after each epoch, with the lowest validation error so far and, outside a pack, the trainer. */
  onEpoch?(epoch: number, bestError: number, trainer?: Trainer): void | Promise<void>;
}

/** One snapshot of an ensemble. */
export interface Selected {
  /** The epoch's predictions and error. */
  readonly snapshot: Snapshot;
  /** Its weights. */
  readonly weights: HostTensors;
  /** The position of its recipe in the pack. */
  readonly member: number;
  /** Its weight in the mean. */
  readonly share: number;
}

/** What training leaves: an ensemble, perhaps of one. */
export interface TrainingResult {
  /** The snapshots to average. */
  readonly picks: readonly Selected[];
  /** For one network: its last epoch, if that is sound and was not its best. */
  readonly last?: Selected;
  /** The validation error after each epoch. */
  readonly curve: readonly number[];
  /** What the user should know. */
  readonly warnings: readonly Warning[];
}

/** @deprecated Use {@link TrainingResult}. */
export type Outcome = TrainingResult;
