/** The whole way from tables to a model, with nothing that needs Node. */
import {
  DataError,
  deviation,
  type Estimate,
  listNames,
  mean,
  type PhaseCost,
  type Progress,
  type Table,
  UsageError,
  type Warning,
} from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { calibrate, calibratedQuantiles } from "@quantab/evaluation/calibration";
import type { Model, Rows } from "@quantab/model";
import { createModel, measureGaps, openPredictors } from "@quantab/model/internal";

import type { Engine } from "@quantab/tensor/internal";
import { type Chosen, choose } from "./choices.js";
import { fitConstant, fitEstimator, type Learnt } from "./learnt.js";
import { fitNetworks } from "./networks.js";
import { checkOptions, type FitOptions } from "./options.js";
import { type Prepared, prepare } from "./prepare.js";
import { planOf } from "./presets.js";
import { screen } from "./screen.js";
import { withoutTotals } from "./totals.js";

/** A held-out row's target, beside what the model said of it. */
export interface Example {
  /** The true value. */
  readonly target: number;
  /** The point prediction. */
  readonly prediction: number;
  /** The quantile at 0.05. */
  readonly low: number;
  /** The quantile at 0.95. */
  readonly high: number;
}

/** A model fresh from `fit`. */
export interface FreshModel extends Model {
  /** What the user should know of the table and the fit. They are not saved. */
  readonly warnings: readonly Warning[];
  /** The name of the engine that trained it. */
  readonly engine: string;
  /** A few held-out rows, to look at. They are not saved. */
  readonly examples: readonly Example[];
  /** For a foundation model with a recipe: passes, time and memory by phase. They are not saved. */
  readonly costs: readonly PhaseCost[];
}

/** What differs between Node and a browser. */
export interface Host<Source> {
  read(source: Source, options: FitOptions<Source>): Promise<{ table: Table; warnings: readonly Warning[] }>;
  startEngine(options: FitOptions<Source>): Promise<{ engine: Engine; warnings: readonly Warning[] }>;
}

/** Training stops at this share of a time limit, which leaves the rest for calibration. */
const TRAINING_SHARE = 0.95;
/** The longest wait that a timer can take. */
const LONGEST_MS = 2 ** 31 - 1;

export async function fitOn<Source>(
  host: Host<Source>,
  data: Source,
  options: FitOptions<Source>,
): Promise<FreshModel> {
  const began = performance.now();
  checkOptions(options);
  const { seed = 0, task = "regression", timeLimitMs, threads, onProgress, onEpoch } = options;
  const chosen = choose(options, options.plugins);
  checkTask(chosen, task);
  const report = (progress: Omit<Progress, "elapsedMs">): void =>
    onProgress?.({ ...progress, elapsedMs: performance.now() - began });

  const { engine, warnings: ofEngine } = await host.startEngine(options);
  report({ phase: "reading" });
  const { prepared, warnings: ofFiles } = await readTables(host, data, options, chosen.preset === "paper");
  options.signal?.throwIfAborted();
  report({ phase: "starting" });

  const leftMs = timeLimitMs && Math.max(0, TRAINING_SHARE * timeLimitMs - (performance.now() - began));
  const deadline =
    leftMs === undefined ? undefined : AbortSignal.timeout(Math.min(Math.floor(leftMs), LONGEST_MS));
  const signal = AbortSignal.any([options.signal, deadline].filter((source) => source !== undefined));
  const { target, classes, schema, dropped, train } = prepared;
  const nonNegative = [train, prepared.validation].every((part) => !part?.targets.some((value) => value < 0));

  let learnt: Learnt;
  if (!classes && train.targets.every((value) => value === train.targets[0])) learnt = fitConstant(prepared);
  else if (schema.columns.length === 0) throw noFeatures(prepared);
  else if (chosen.estimator) {
    learnt = await fitEstimator(chosen.estimator, prepared, options, {
      task,
      engine,
      seed,
      signal,
      timeLimitMs: leftMs,
      report,
    });
  } else {
    const context = { engine, seed, threads, signal, report, schema, inspect: onEpoch };
    learnt = await fitNetworks(
      prepared,
      planOf(chosen, prepared, seed),
      nonNegative && chosen.preset !== "paper",
      context,
    );
  }

  const { estimator, state, tensors, heldOut } = learnt;
  const calibration = classes ? undefined : calibrate(heldOut.estimate, heldOut.targets, nonNegative);
  const summary = { preset: chosen.preset, seed, rows: train.targets.length, dropped, ...learnt.summary };
  const given = [chosen.estimator, chosen.backbone, chosen.objective].filter(
    (plugin) => plugin !== undefined,
  );
  const contents = { target, classes, schema, estimator, state, calibration, summary, tensors };
  const predictors = openPredictors(contents, { plugins: given, engine });
  const predict = (rows: Table): Promise<Estimate> => predictors[1].estimateAsync(rows, { spread: true });
  const gaps = await measureGaps(train.table, deviation(train.targets), signal.aborted ? undefined : predict);
  const model = createModel({ ...contents, gaps }, ...predictors);

  const first = { ...heldOut.estimate, values: heldOut.estimate.values.subarray(0, 3) };
  const examples = (calibration ? calibratedQuantiles(calibration, first, [0.05, 0.95]) : []).map(
    ([low, high], row) => ({
      target: heldOut.targets[row],
      prediction: first.values[row],
      low,
      high,
    }),
  );
  // Reading the deadline here also keeps it alive: Node 20 collects a timeout that only AbortSignal.any holds.
  const cause = deadline?.aborted ? "The time limit was reached" : "The fit was stopped";
  const cutShort = signal.aborted
    ? [{ code: "stopped_early", message: `${cause}, so this is the best model so far.` }]
    : [];
  const warnings = [
    ...ofEngine,
    ...ofFiles,
    ...prepared.warnings,
    ...learnt.warnings,
    ...cutShort,
    ...uselessness(summary),
    ...(classes ? [] : biasWarnings(target, heldOut.estimate.values, heldOut.targets, train.targets)),
  ];
  return { ...model, warnings, examples, costs: learnt.costs ?? [], engine: engine.name };
}

/** A function of its own, so that the raw tables can be collected before training. */
async function readTables<Source>(
  host: Host<Source>,
  data: Source,
  options: FitOptions<Source>,
  literal: boolean,
): Promise<{ prepared: Prepared; warnings: Warning[] }> {
  const read = async (source: Source): Promise<{ table: Table; warnings: Warning[] }> => {
    const found = await host.read(source, options);
    const { table, warnings } = withoutTotals(found.table, options.target);
    return { table, warnings: [...found.warnings, ...warnings] };
  };
  const main = await read(data);
  const validation = options.validation === undefined ? undefined : await read(options.validation);
  return {
    prepared: screen(prepare(main.table, { ...options, validation: validation?.table }, literal), literal),
    warnings: [...main.warnings, ...(validation?.warnings ?? [])],
  };
}

/** A host's `read` for rows that are already in memory. */
export async function readRows(rows: Rows): Promise<{ table: Table; warnings: Warning[] }> {
  if (Array.isArray(rows)) return { table: tableFromRows(rows), warnings: [] };
  if (Array.isArray((rows as Table | undefined)?.columns)) return { table: rows as Table, warnings: [] };
  throw new UsageError("The data must be an array of rows, or in Node a file's path.", { code: "not_rows" });
}

function checkTask({ estimator }: Chosen, task: NonNullable<FitOptions["task"]>): void {
  if ((estimator?.tasks ?? ["regression"]).includes(task)) return;
  const message = estimator
    ? `"${estimator.name}" cannot do ${task}.`
    : 'Classification needs a foundation backbone, such as "tabicl". The trained ones do regression.';
  throw new UsageError(message, { code: "bad_option", option: "task" });
}

function uselessness({ validationError, baselineError }: Learnt["summary"]): Warning[] {
  const message =
    "On the held-out rows, the model does no better than the baseline, which ignores every column.";
  return validationError > baselineError ? [{ code: "no_better_than_baseline", message }] : [];
}

/** Where the target piles up near zero, the sum of predictions can be far off while each looks plausible. */
function biasWarnings(
  column: string,
  predictions: Float64Array,
  targets: Float64Array,
  learnt: Float64Array,
): Warning[] {
  const [predicted, spread] = [mean(predictions), deviation(learnt)];
  const isOff = (actual: number, error: number): boolean =>
    Math.abs(predicted - actual) > Math.max(0.1 * Math.abs(actual), 2 * error);
  const errors = predictions.map((value, row) => value - targets[row]);
  // The mean of the held-out targets may be too noisy to show it, and that of all rows may be of other times.
  const biased =
    isOff(mean(targets), deviation(errors) / Math.sqrt(targets.length)) ||
    isOff(
      mean(learnt),
      spread / Math.sqrt(learnt.length) + deviation(predictions) / Math.sqrt(targets.length),
    );
  const skewed = learnt.every((value) => value >= 0) && mean(learnt) < spread;
  if (!biased || !skewed) return [];
  const message =
    `On the held-out rows the mean prediction is ${predicted.toPrecision(3)}, where the mean of ${JSON.stringify(column)} is ` +
    `${mean(targets).toPrecision(3)} there and ${mean(learnt).toPrecision(3)} in training. Sums of predictions will be off.`;
  return [{ code: "biased_mean", message, column, details: { columns: [column] } }];
}

function noFeatures({ target, dropped }: Prepared): DataError {
  const names = dropped.map(({ name }) => name);
  const why = names.length > 0 ? ` These are empty, constant or identifiers: ${listNames(names)}.` : "";
  return new DataError(`No column is left to predict ${JSON.stringify(target)} from.${why}`, {
    code: "no_features",
  });
}
