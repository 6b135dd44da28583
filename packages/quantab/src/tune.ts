import { QuantabError, type Table, UsageError, type Warning } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { inferTask } from "@quantab/evaluation/tasks/internal";
import type { AnyRow, Rows } from "@quantab/model";
import { findColumn } from "@quantab/preprocessing";
import { withoutTotals } from "@quantab/preprocessing/internal";
import type { SpaceOverrides, StudyProgress } from "@quantab/study";
import type { Config, Trial } from "@quantab/study/store";
import { partsOf } from "./bench-trainer.js";
import { resolveEngine } from "./engines.js";
import { readRows, withDeadline } from "./fit/fit.js";
import { checkOptions, type FitOptions } from "./fit/options.js";
import type { Checked, Features, IfOpen, Names } from "./fit/typed.js";
import { type FittedModel, fit } from "./fit.js";
import { fixedPart, narrowed } from "./tune-space.js";

/** What `tune` can be told. An option of a plugin that is set here is not tuned. */
export interface TuneOptions extends Omit<FitOptions, "onProgress" | "onEpoch"> {
  /** The folder that keeps the trials. Given the same one again, the search resumes. */
  readonly study: string;
  /** How many trials the study is to hold at the end. */
  readonly trials: number;
  /** Replaces declared search spaces, by names such as "backbone.width". */
  readonly search?: SpaceOverrides;
  /** Trials at once, on one thread each. With more than one, the draws depend on which trials end first. */
  readonly threads?: number;
  /** Ends the search after about this long, with the best trial so far. */
  readonly timeLimitMs?: number;
  /** Ends the search with the best trial so far. */
  readonly signal?: AbortSignal;
  /** Called after each trial, and once a second. */
  readonly onProgress?: (progress: StudyProgress) => void;
}

/** The best trial's model. */
export interface TunedModel<Input = AnyRow> extends FittedModel<Input> {
  /** With it, `fit` trains this model again. */
  readonly config: Config;
  /** Every trial in the study, by number. */
  readonly trials: readonly Trial[];
}

/** The options that a study keeps. The sheet and the encoding are none: it knows its data by the hash of what was read. */
const SETTINGS = [
  "target",
  "categorical",
  "text",
  "words",
  "numeric",
  "dates",
  "textModel",
  "ignore",
  "increasing",
  "decreasing",
  "gaps",
  "weight",
  "time",
  "group",
  "task",
  "metric",
] as const;
type Settings = Pick<FitOptions, (typeof SETTINGS)[number]>;

/**
 * Searches the options of one backbone, by default the MLP, and of its objective and optimizer, for the lowest
 * validation error. Every trial is a call of `fit` with the same seed and the same held-out rows.
 *
 * @example const model = await tune("sales.csv", { target: "revenue", trials: 50, study: "sales-study" });
 */
export function tune<
  Data extends AnyRow = AnyRow,
  Target extends string = string,
  Unused extends string = never,
  Used extends string = never,
  Name extends string = never,
  Plugins extends FitOptions["plugins"] = undefined,
>(
  data: string | Rows<Data>,
  options: Checked<TuneOptions, Names<Data, Target, Unused, Used, Name, Plugins>>,
): Promise<IfOpen<Data, TunedModel, TunedModel<Features<Data, Target | Unused>>>>;
export async function tune(data: string | Rows, options: TuneOptions): Promise<TunedModel> {
  const { study: folder, trials, search, onProgress, ...fitOptions } = options;
  checkOptions(fitOptions);
  if (options.members) {
    throw new UsageError('Tuning searches one backbone, so it takes no "members".', {
      code: "bad_option",
      option: "members",
    });
  }
  if (typeof folder !== "string") {
    throw new UsageError('Name the folder that keeps the trials, as in { study: "trials" }.', {
      code: "bad_option",
      option: "study",
    });
  }
  const { target, time, sheet, encoding, seed = 0, timeLimitMs } = options;
  const { signal, deadline } = withDeadline(options.signal, timeLimitMs);
  const { config, plugins } = fixedPart(options);
  // A wrong name is refused before any data is read.
  partsOf(config, plugins);
  const { hashTables, runSearch } = await import("@quantab/study");
  const { engine, warnings } = await resolveEngine(options.engine, options.threads);
  const tables: Table[] = [];
  for (const source of [data, options.validation].filter((given) => given !== undefined)) {
    const read = await (typeof source === "string"
      ? readTable(source, { sheet, encoding })
      : readRows(source));
    tables.push(read.table);
    warnings.push(...read.warnings);
  }

  const posed = inferTask(findColumn(withoutTotals(tables[0], target).table, target, "target"), options).task
    .name;
  const ranges = { ...narrowed(partsOf(config, plugins, posed), config), ...search };
  const settings = Object.fromEntries(SETTINGS.map((name) => [name, options[name]])) as Settings;
  const fitWith = (
    chosen: Config,
    limits: Pick<FitOptions, "threads" | "signal" | "refit">,
  ): Promise<FittedModel> =>
    fit(tables[0], { ...settings, ...chosen, validation: tables[1], seed, plugins, engine, ...limits });
  /** The best model of this call, which need not be fitted again; or, failing any, one that was cut short. */
  let kept: { config: Config; model: FittedModel } | undefined;
  const found = await runSearch({
    ...{ folder, config, trials, seed, signal, onProgress, search: ranges },
    concurrency: options.threads ?? engine.threads,
    data: { hash: hashTables(tables), rows: tables[0].rows },
    settings: JSON.parse(JSON.stringify(settings)),
    parts: (chosen) => partsOf(chosen, plugins, posed),
    async run(chosen) {
      const model = await fitWith(chosen, { threads: 1, signal, refit: false });
      const score = model.summary.validationError;
      if (!kept || (!signal.aborted && score < kept.model.summary.validationError))
        kept = { config: chosen, model };
      return { score };
    },
  });

  const chosen = found.best?.config ?? kept?.config;
  if (!chosen) {
    // Reading the deadline here keeps it alive, as in `fit`.
    const why =
      deadline?.aborted || signal.aborted
        ? "The search was stopped before any trial trained."
        : found.warnings[0].message;
    throw new QuantabError(`No trial completed. ${why}`, { code: "no_trial" });
  }
  // Trials are only scored, so none is refitted.
  const { threads, refit } = options;
  const model =
    chosen === kept?.config && (signal.aborted || !(refit ?? time))
      ? kept.model
      : await fitWith(chosen, { threads, refit });
  const all = [...warnings, ...model.warnings, ...found.warnings, ...shortfall(found.trials.length, trials)];
  return { ...model, warnings: all, config: { ...chosen, seed }, trials: found.trials };
}

function shortfall(done: number, trials: number): Warning[] {
  const message = `The search stopped after ${done} of ${trials} trials. Run it again to resume.`;
  return done < trials ? [{ code: "stopped_early", message }] : [];
}
