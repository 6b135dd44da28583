import type { Warning } from "@quantab/core";
import type { Snapshot } from "./contender.js";
import type { RunContext } from "./trainer.js";

/** A {@link RunContext} that can be followed and stopped. */
export interface WatchedContext extends RunContext {
  /** Ends training with the best model so far. */
  readonly signal?: AbortSignal;
  /** Called after each epoch, with the lowest validation RMSE so far. */
  onEpoch?(epoch: number, bestError: number): void;
}

/** What training leaves: an ensemble, perhaps of one. */
export interface Outcome {
  /** The snapshots to average. `member` is the position of a snapshot's recipe in its pack. */
  readonly picks: readonly { readonly snapshot: Snapshot; readonly member: number; readonly share: number }[];
  /** The validation RMSE after each epoch. */
  readonly curve: readonly number[];
  /** What the user should know. */
  readonly warnings: readonly Warning[];
}
