/** Trains several candidates, each on every split of a table, side by side on the engine's threads. */
import {
  type Inputs,
  isQuantabError,
  type Labelled,
  type Pack,
  type Progress,
  type Stored,
  type Table,
} from "@quantab/core";
import { blend } from "@quantab/ensembles";
import { conform, type EncoderOptions, encode, fitEncoder, type Schema } from "@quantab/preprocessing";
import type { Engine } from "@quantab/tensor/internal";
import { concurrently } from "./concurrently.js";
import { divergedError, type Split } from "./contender.js";
import { trainNetwork } from "./network.js";
import type { Outcome, WatchedContext } from "./outcome.js";
import { trainPack } from "./pack.js";
import type { Recipe } from "./setup.js";

/** Conformed rows with their targets, and perhaps weights. */
export interface Part extends Labelled {
  readonly weights?: Float64Array;
}

export interface TableSplit {
  readonly train: Part;
  readonly validation: Part;
}

/** One network, or with `pack` several that are trained together, and the preprocessing that feeds them. */
export interface Candidate {
  readonly recipes: readonly Recipe[];
  readonly pack?: Pack;
  readonly encoder: EncoderOptions;
  /** Whether its last epoch enters beside its best. Networks that overfit alone can be the better ones in a mean. */
  readonly offersLast?: boolean;
}

/** A candidate, trained on each split. */
export interface Entrant {
  /** Its position among the candidates. */
  readonly position: number;
  /** For each split in turn. `predictions` are for its validation rows. */
  readonly runs: readonly (Outcome & { readonly encoder: Stored; readonly predictions: Float64Array })[];
}

export interface PortfolioContext {
  readonly engine: Engine;
  readonly seed: number;
  readonly threads?: number;
  readonly signal?: AbortSignal;
  report(progress: Omit<Progress, "elapsedMs">): void;
  readonly schema: Schema;
  /** Awaited after each epoch of a network that is no pack's, with a way to predict from the user's tables. */
  inspect?(predict: (rows: Table) => Promise<Float64Array>): Promise<void>;
}

/**
 * Gives the candidates that were trained on all splits and did not diverge. If the signal leaves none, it gives
 * those that came furthest, with the leading splits that they reached. The very first run always starts.
 */
export async function trainPortfolio(
  candidates: readonly Candidate[],
  splits: readonly TableSplit[],
  context: PortfolioContext,
): Promise<{ entrants: Entrant[]; diverged: number }> {
  const { engine, signal, threads = engine.threads } = context;
  const jobs = candidates.flatMap((candidate, position) =>
    splits.map((_, split) => ({ candidate, position, split, done: 0 })),
  );
  const planned = jobs.every(({ candidate }) => candidate.recipes[0].training.epochs > 0);
  const encodings = new Map<string, Split & { encoder: Stored }>();
  let lowest = Infinity;
  let diverged = 0;

  const encoded = (split: number, options: EncoderOptions): Split & { encoder: Stored } => {
    const key = JSON.stringify([split, options]);
    const known = encodings.get(key);
    if (known) return known;
    const { train, validation } = splits[split];
    const { encoder, inputs } = fitEncoder(train.table, train.targets, options);
    const fresh = {
      encoder,
      train: { ...train, inputs },
      validation: { ...validation, inputs: encode(validation.table, encoder) },
    };
    encodings.set(key, fresh);
    return fresh;
  };

  const runs = await concurrently(jobs, threads, async (job, order) => {
    if (signal?.aborted && order > 0) return undefined;
    const { recipes, pack } = job.candidate;
    const split = encoded(job.split, job.candidate.encoder);
    const inspected = new WeakMap<Table, Inputs>();
    const inputsOf = (rows: Table): Inputs => {
      const inputs = inspected.get(rows) ?? encode(conform(rows, context.schema).table, split.encoder);
      inspected.set(rows, inputs);
      return inputs;
    };
    const watched: WatchedContext = {
      engine,
      signal,
      seed: jobs.length > 1 ? `${context.seed}/${job.position}/${job.split}` : context.seed,
      threads: Math.max(1, Math.floor(threads / jobs.length)),
      async onEpoch(epoch, error, trainer) {
        job.done = epoch / recipes[0].training.epochs;
        // Folds differ in their rows, so only the first one's errors are compared.
        if (job.split === 0) lowest = Math.min(lowest, error);
        const fraction = planned
          ? jobs.reduce((total, { done }) => total + done, 0) / jobs.length
          : undefined;
        context.report({
          phase: "training",
          epoch,
          fraction,
          validationError: lowest < Infinity ? lowest : error,
        });
        if (trainer) await context.inspect?.((rows) => trainer.predict(inputsOf(rows)));
      },
    };
    try {
      const outcome = await (pack
        ? trainPack(recipes, pack, split, watched)
        : trainNetwork(recipes[0], split, watched));
      const predictions = blend(
        outcome.picks.map(({ snapshot }) => snapshot.predictions),
        outcome.picks.map(({ share }) => share),
      );
      return { ...outcome, encoder: split.encoder, predictions };
    } catch (error) {
      if (!isQuantabError(error) || error.code !== "diverged") throw error;
      diverged++;
      return undefined;
    } finally {
      job.done = 1;
    }
  });

  const entrants = candidates.flatMap(({ offersLast }, position) => {
    const own = runs.slice(position * splits.length, (position + 1) * splits.length);
    const reached = own.slice(
      0,
      own.includes(undefined) ? own.indexOf(undefined) : own.length,
    ) as Entrant["runs"];
    const lasts = reached.map(({ last, ...run }) =>
      last
        ? { ...run, picks: [last], predictions: last.snapshot.predictions, warnings: [] }
        : { ...run, warnings: [] },
    );
    const offered = offersLast && reached.some(({ last }) => last) ? [reached, lasts] : [reached];
    return offered.map((runs) => ({ position, runs }));
  });
  const most = Math.max(...entrants.map(({ runs }) => runs.length));
  if (most === 0) throw divergedError();
  return { entrants: entrants.filter(({ runs }) => runs.length === most), diverged };
}
