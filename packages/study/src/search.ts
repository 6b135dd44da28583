/** One cell's search. Its state is the stored trials, so starting it and resuming it are the same thing. */
import type { Warning } from "@quantab/core";
import type { Perform } from "./job.js";
import type { Cell, Trial } from "./records.js";
import type { Task, Work } from "./scheduler.js";
import type { Tunable } from "./space.js";
import { propose } from "./tpe.js";
import type { Writer } from "./writer.js";

/** A search whose first trials all fail is given up, as the cause is not in what it varies. */
const HOPELESS_AFTER = 5;

export interface SearchOptions extends Pick<Tunable, "space" | "configure"> {
  readonly cell: Cell;
  readonly trials: number;
  /** The first trials are random, and so can run at once. */
  readonly startupTrials: number;
  /** How many later ones may be in flight. With 1, the draws do not depend on timing. */
  readonly parallel: number;
  /** No trial starts once the finished ones have taken this long together. */
  readonly searchSeconds?: number;
  /** Of the sampler, and of every trial's training. */
  readonly seed: number;
  readonly writer: Writer;
  readonly perform: Perform;
}

export interface Search extends Work {
  /** The finished ones, by number. */
  readonly trials: readonly Trial[];
}

/** The completed trial with the lowest score; the earliest of equals. */
export function bestTrial(trials: readonly Trial[]): Trial | undefined {
  const complete = trials.filter((trial) => trial.state === "complete");
  return complete.toSorted((a, b) => Number(a.score) - Number(b.score))[0];
}

/** One warning for the trials that diverged, and one for those that failed. */
export function trialWarnings(trials: readonly Trial[]): Warning[] {
  return (["diverged", "failed"] as const).flatMap((state) => {
    const some = trials.filter((trial) => trial.state === state);
    const message = `${some.length} of ${trials.length} trials ${state}, and count as the worst. The first: ${some[0]?.error}`;
    return some.length > 0 ? [{ code: `trials_${state}`, message }] : [];
  });
}

export function createSearch(options: SearchOptions): Search {
  const { cell, seed, writer, startupTrials, searchSeconds = Infinity } = options;
  let trials = writer.select("trials", cell);
  const allFailed = (): boolean => trials.every((trial) => trial.state === "failed");
  if (trials.length > 0 && allFailed()) {
    // The cause may have been mended since.
    writer.transaction(() => writer.remove("trials", cell));
    trials = [];
  }
  const stored = new Set(trials.map((trial) => trial.number));
  const waiting = Array.from({ length: options.trials }, (_, i) => i).filter((number) => !stored.has(number));
  let running = 0;
  const over = (): boolean =>
    waiting.length === 0 ||
    (trials.length >= HOPELESS_AFTER && allFailed()) ||
    trials.reduce((sum, trial) => sum + trial.seconds, 0) >= searchSeconds;

  const start = (number: number): Task => {
    const draws = propose(options.space, number < startupTrials ? [] : trials, { seed, number });
    const config = options.configure(draws);
    running++;
    return () =>
      options.perform(`trial ${number}`, { config, seed }, (verdict) => {
        const ending =
          verdict.state === "complete"
            ? { score: verdict.result.score, selected: verdict.result.selected ?? null, error: null }
            : { score: null, selected: null, error: verdict.error };
        const trial = {
          ...cell,
          number,
          state: verdict.state,
          draws,
          config,
          ...ending,
          seconds: verdict.seconds,
        };
        writer.transaction(() => writer.insert("trials", [trial]));
        trials = [...trials, trial].sort((a, b) => a.number - b.number);
        running--;
      });
  };

  return {
    next(): Task | undefined {
      if (over() || (waiting[0] >= startupTrials && running >= options.parallel)) return undefined;
      return start(waiting.shift() as number);
    },
    get finished(): boolean {
      return running === 0 && over();
    },
    get trials(): readonly Trial[] {
      return trials;
    },
  };
}
