/** The whole way from tables to a model, with nothing that needs Node. */
import { type PhaseCost, type Progress, type Table, UsageError, type Warning } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import type { Example } from "@quantab/evaluation";
import { aimAt, inferTask, type LearningTask } from "@quantab/evaluation/tasks/internal";
import type { AnyRow, Model, Rows } from "@quantab/model";
import { choose, type Fresh, fitModel } from "@quantab/portfolio/internal";
import type { Embedder } from "@quantab/preprocessing";
import { type Prepared, prepare, screen, withTextModel } from "@quantab/preprocessing/internal";
import type { Engine } from "@quantab/tensor/internal";
import { checkOptions, type FitOptions } from "./options.js";

/** A model fresh from `fit`. */
export interface FreshModel<Input = AnyRow> extends Model<Input> {
  /** What the user should know of the table and the fit. They are not saved. */
  readonly warnings: readonly Warning[];
  /** The name of the engine that trained it. */
  readonly engine: string;
  /** What that engine ran on, if it is one of TensorFlow.js. */
  readonly hardware?: string;
  /** A few held-out rows, to look at. They are not saved. */
  readonly examples: readonly Example[];
  /** For a foundation model with a recipe: passes, time and memory by phase. They are not saved. */
  readonly costs: readonly PhaseCost[];
  /** @internal The held-out rows, for charts. */
  readonly judged: Fresh["judged"];
}

type Report = (progress: Omit<Progress, "elapsedMs">) => void;

/** What differs between Node and a browser. */
export interface Platform<Source> {
  read(source: Source, options: FitOptions<Source>): Promise<{ table: Table; warnings: readonly Warning[] }>;
  embedder(options: Pick<FitOptions, "textModel" | "threads" | "signal">, report?: Report): Embedder;
  startEngine(options: FitOptions<Source>): Promise<{ engine: Engine; warnings: readonly Warning[] }>;
}

/** Training stops at this share of a time limit, which leaves the rest for calibration. */
const TRAINING_SHARE = 0.95;
/** The longest wait that a timer can take. */
const LONGEST_MS = 2 ** 31 - 1;

export async function fitOn<Source>(
  platform: Platform<Source>,
  data: Source,
  options: FitOptions<Source>,
): Promise<FreshModel> {
  const began = performance.now();
  checkOptions(options);
  const { seed = 0, timeLimitMs, threads, onProgress, onEpoch: inspect } = options;
  const chosen = choose(options, options.plugins);
  const report: Report = (progress) => onProgress?.({ ...progress, elapsedMs: performance.now() - began });

  const { engine, warnings: ofEngine } = await platform.startEngine(options);
  report({ phase: "reading" });
  let prepared = await readTables(platform, data, options, chosen.preset === "paper");
  if (options.textModel)
    prepared = await withTextModel(prepared, options.textModel, platform.embedder(options, report));
  // The model gets an embedder of its own, which the fit's signal and progress do not reach.
  const embedder = prepared.schema.textModel && platform.embedder({ threads });
  options.signal?.throwIfAborted();
  report({ phase: "starting" });

  const leftMs = timeLimitMs && Math.max(0, TRAINING_SHARE * timeLimitMs - (performance.now() - began));
  const { signal, deadline } = withDeadline(options.signal, leftMs);
  const { model, warnings, cutShort, ...rest } = await fitModel(prepared, chosen, {
    ...{ engine, seed, threads, signal, report, inspect, embedder },
    timeLimitMs: leftMs,
  });
  // Reading the deadline here also keeps it alive: Node 20 collects a timeout that only AbortSignal.any holds.
  const cause =
    options.signal?.aborted && !deadline?.aborted ? "The fit was stopped" : "The time limit was reached";
  const ofEnd = cutShort
    ? [{ code: "stopped_early", message: `${cause}, so this is the best model so far.` }]
    : [];
  return {
    ...model,
    ...rest,
    engine: engine.name,
    hardware: (engine as { hardware?: string }).hardware,
    warnings: [...ofEngine, ...prepared.warnings, ...warnings, ...ofEnd],
  };
}

/** A signal that also fires once the time is up. */
export function withDeadline(
  given?: AbortSignal,
  limitMs?: number,
): { signal: AbortSignal; deadline?: AbortSignal } {
  const deadline =
    limitMs === undefined ? undefined : AbortSignal.timeout(Math.min(Math.floor(limitMs), LONGEST_MS));
  return { signal: AbortSignal.any([given, deadline].filter((source) => source !== undefined)), deadline };
}

/** A function of its own, so that the raw tables can be collected before training. */
export async function readTables<Source>(
  platform: Pick<Platform<Source>, "read">,
  data: Source,
  options: FitOptions<Source>,
  literal: boolean,
): Promise<Prepared<LearningTask>> {
  const train = await platform.read(data, options);
  const validation =
    options.validation === undefined ? undefined : await platform.read(options.validation, options);
  const tables = { train: train.table, validation: validation?.table };
  const prepared = screen(
    prepare(tables, { ...options, literal }, (target) => inferTask(target, options)),
    literal,
  );
  return {
    ...prepared,
    task: aimAt(prepared.task, options.metric, prepared, literal),
    warnings: [...train.warnings, ...(validation?.warnings ?? []), ...prepared.warnings],
  };
}

/** A platform's `read` for rows that are already in memory. */
export async function readRows(rows: Rows): Promise<{ table: Table; warnings: Warning[] }> {
  if (Array.isArray(rows)) return { table: tableFromRows(rows), warnings: [] };
  if (Array.isArray((rows as Table | undefined)?.columns)) return { table: rows as Table, warnings: [] };
  throw new UsageError("The data must be an array of rows, or in Node a file's path.", { code: "not_rows" });
}
