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
import { type Correction, corrected } from "@quantab/core/internal";
import { blend } from "@quantab/ensembles";
import { conform, type EncoderOptions, encode, fitEncoder, type Schema } from "@quantab/preprocessing";
import type { Engine } from "@quantab/tensor/internal";
import { concurrently } from "./concurrently.js";
import { divergedError, type Split } from "./contender.js";
import { findCorrection } from "./correction.js";
import { predictWith } from "./forward.js";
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
  /** Whether its predictions are corrected, so that their mean is the mean target. */
  readonly matchesMean?: boolean;
}

/** What a candidate learnt from one split. `predictions` are for the validation rows. */
export interface Run extends Omit<Outcome, "last"> {
  readonly encoder: Stored;
  readonly predictions: Float64Array;
  readonly correction?: Correction;
}

/** A candidate, trained on each split. */
export interface Entrant {
  /** Its position among the candidates. */
  readonly position: number;
  /** For each split in turn. */
  readonly runs: readonly Run[];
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
      const { last, ...outcome } = await (pack
        ? trainPack(recipes, pack, split, watched)
        : trainNetwork(recipes[0], split, watched));
      const finish = async (picks: Outcome["picks"]): Promise<Run> => {
        const shares = picks.map(({ share }) => share);
        const predict = async (rows: Inputs): Promise<Float64Array> => {
          const each: Float64Array[] = [];
          for (const { snapshot, weights } of picks)
            each.push(await predictWith(snapshot.network, weights, rows, watched));
          return blend(each, shares);
        };
        const correction = job.candidate.matchesMean
          ? await findCorrection(split.train, predict, watched.seed)
          : undefined;
        const predictions = blend(
          picks.map(({ snapshot }) => snapshot.predictions),
          shares,
        ).map((value) => corrected(value, correction));
        return { ...outcome, picks, encoder: split.encoder, predictions, correction };
      };
      return {
        best: await finish(outcome.picks),
        last: last && job.candidate.offersLast ? await finish([last]) : undefined,
      };
    } catch (error) {
      if (!isQuantabError(error) || error.code !== "diverged") throw error;
      diverged++;
      return undefined;
    } finally {
      job.done = 1;
    }
  });

  const entrants = candidates.flatMap((_, position) => {
    const own = runs.slice(position * splits.length, (position + 1) * splits.length);
    const reached = own
      .slice(0, own.includes(undefined) ? own.indexOf(undefined) : own.length)
      .filter((run) => !!run);
    const bests = reached.map(({ best }) => best);
    const lasts = reached.map(({ best, last = best }) => ({ ...last, warnings: [] }));
    const offered = reached.some(({ last }) => last) ? [bests, lasts] : [bests];
    return offered.map((runs) => ({ position, runs }));
  });
  const most = Math.max(...entrants.map(({ runs }) => runs.length));
  if (most === 0) throw divergedError();
  return { entrants: entrants.filter(({ runs }) => runs.length === most), diverged };
}
