/** Where a plan's jobs run. */
import type { Dataset } from "@quantab/core";
import { type Job, judge, type Trainer, type Verdict } from "./job.js";

/** A dataset in memory, with its hash. */
export interface HashedDataset {
  readonly dataset: Dataset;
  readonly hash: string;
}

/** A job, with its data. */
export interface Order {
  /** Names the run within its study, the same way at every start. */
  readonly key: string;
  readonly job: Job;
  readonly split: HashedDataset;
}

export interface Executor {
  /** How many orders it would like to hold now. */
  readonly capacity: number;
  /** How many of them are training. */
  readonly running: number;
  /** Calls `store` once, and then resolves. Rejects if the study is aborted first. */
  execute(order: Order, store: (verdict: Verdict) => void): Promise<void>;
  close(): Promise<void>;
}

/** In this process. The engine trains off the event loop, so each run in flight has a core of its own. */
export function localExecutor(trainer: Trainer, capacity: number, signal: AbortSignal): Executor {
  const executor = {
    capacity,
    running: 0,
    async execute({ job, split }: Order, store: (verdict: Verdict) => void): Promise<void> {
      executor.running++;
      const verdict = await judge(() => trainer.run(job, split.dataset, signal), signal);
      executor.running--;
      store(verdict);
    },
    close: (): Promise<void> => Promise.resolve(),
  };
  return executor;
}
