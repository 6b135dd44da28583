/** A single search, on data that only the caller knows. */
import { type OptionValues, UsageError, type Warning } from "@quantab/core";
import { checkKind, register } from "./changes.js";
import { checkShape, count } from "./check.js";
import { type JobResult, judge, type Trainer, versionsOf } from "./job.js";
import { progressOf, type StudyProgress } from "./progress.js";
import type { Config, Trial } from "./records.js";
import { schedule } from "./scheduler.js";
import { bestTrial, createSearch, trialWarnings } from "./search.js";
import { checkOverrides, type SpaceOverrides, tunable } from "./space.js";
import { openWriter } from "./writer.js";

/** Optuna's default. The paper's 20 would leave a short search no trials for the sampler. */
const STARTUP_TRIALS = 10;
const MOST_TRIALS = 100_000;

/** What {@link runSearch} is given. */
export interface SearchRequest {
  /** Where the study is kept. */
  readonly folder: string;
  /** What stays fixed. Every other option that declares a search space is tuned. */
  readonly config: Config;
  /** Replaces declared search spaces. */
  readonly search?: SpaceOverrides;
  /** How many trials the study is to hold at the end. */
  readonly trials: number;
  /** Of the sampler. */
  readonly seed: number;
  /** Trials in flight. Above 1, what is drawn after the first ten depends on which trials have ended. */
  readonly concurrency: number;
  /** What tells these data from others. */
  readonly data: { readonly hash: string; readonly rows: number };
  /** Whatever else decides a score, such as the target. A study resumes only with the same. */
  readonly settings: OptionValues;
  /** As in a {@link Trainer}. */
  readonly parts: Trainer["parts"];
  /** Fits one configuration. */
  run(config: Config, signal: AbortSignal): Promise<JobResult>;
  /** Ends the search with the trials that have finished. */
  readonly signal?: AbortSignal;
  /** Told of each step. */
  onProgress?(progress: StudyProgress): void;
}

/** What a search found. */
export interface SearchSummary {
  /** All that the study holds, by number. */
  readonly trials: readonly Trial[];
  /** The one with the lowest score, if any completed. */
  readonly best?: Trial;
  /** Of trials that did not complete. */
  readonly warnings: readonly Warning[];
}

/** Starts or resumes a search. If every trial fails, the first one's error is thrown. */
export async function runSearch(request: SearchRequest): Promise<SearchSummary> {
  const { folder, config, trials, seed, concurrency, signal = new AbortController().signal } = request;
  checkShape("option", { trials, threads: concurrency }, { trials: count(MOST_TRIALS), threads: count() });
  const { parts, space, configure, free } = tunable(config, request, request.search);
  checkOverrides(request.search, free);
  const backbone = parts.backbone?.name ?? "";
  if (Object.keys(space).length === 0) {
    throw new UsageError(
      `There is nothing to tune: every option of "${backbone}" and its partners is fixed or declares no search space.`,
      { code: "nothing_to_tune" },
    );
  }
  const cell = { dataset: "data", fold: 0, method: "tune" };
  const definition = { ...request.settings, seed, versions: versionsOf(parts), config, space };
  const writer = openWriter(folder);
  try {
    checkKind(writer, folder, "tune");
    register(writer, folder, {
      datasets: [{ name: cell.dataset, source: {}, folds: 1, ...request.data }],
      methods: [
        {
          name: cell.method,
          backbone,
          objective: parts.objective?.name ?? "",
          seeds: 0,
          definition,
        },
      ],
    });
    writer.reserve(0);
    let firstError: unknown;
    let running = 0;
    const search = createSearch({
      ...{
        cell,
        space,
        configure,
        trials,
        seed,
        writer,
        startupTrials: STARTUP_TRIALS,
        parallel: concurrency,
      },
      async perform(_key, job, store): Promise<void> {
        const remember = (error: unknown): never => {
          firstError ??= error;
          throw error;
        };
        running++;
        const verdict = await judge(() => request.run(job.config, signal).catch(remember), signal);
        running--;
        store(verdict);
      },
    });
    const tick = (): void => {
      const seconds = search.trials.reduce((sum, trial) => sum + trial.seconds, 0);
      const done = search.trials.length;
      const progress = progressOf([{ rows: 1, total: Math.max(trials, done), done, seconds }], running);
      request.onProgress?.({ ...progress, bestScore: bestTrial(search.trials)?.score ?? undefined });
    };
    const halt = (): unknown => writer.diskFull ?? signal.reason;
    await schedule([search].values(), { capacity: () => concurrency, halt, tick }).catch((error) => {
      if (error !== signal.reason) throw error;
    });
    if (!signal.aborted && search.trials.every((trial) => trial.state === "failed")) throw firstError;
    return { trials: search.trials, best: bestTrial(search.trials), warnings: trialWarnings(search.trials) };
  } finally {
    writer.close();
  }
}
