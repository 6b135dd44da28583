/** `quantab fit` and `quantab explain`. */
import { selectRows } from "@quantab/core";
import type { ClassOutcome } from "@quantab/evaluation";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import type { Explanation, Summary } from "@quantab/model";
import { fit } from "quantab/browser";
import type { FitOptions, FreshModel } from "quantab/internal";
import type { Note } from "./note.js";
import { openModel } from "./open.js";
import { droppedNotes, prepareAsFit, type Settings, type Source, tableOf } from "./read.js";

const MOST_POINTS = 500;
/** Epochs can end far more often than a page need redraw. */
const REPORT_MS = 150;

interface Fitting {
  readonly source: Source;
  readonly settings: Settings;
}

/** A held-out row, with its 90% interval. */
export interface Point {
  readonly actual: number;
  readonly predicted: number;
  readonly low: number;
  readonly high: number;
}

export interface Trained {
  readonly bytes: Uint8Array<ArrayBuffer>;
  readonly target: string;
  readonly engine: string;
  readonly summary: Summary;
  readonly metric: { readonly name: string; readonly title: string; readonly baseline: string };
  /** On the held-out rows, as are the next two. */
  readonly scores: Readonly<Record<string, number | null>>;
  readonly byClass?: readonly ClassOutcome[];
  readonly points?: readonly Point[];
  readonly notes: readonly Note[];
}

export async function train(
  { source, settings }: Fitting,
  { signal, onProgress }: Required<Pick<FitOptions, "signal" | "onProgress">>,
): Promise<Trained> {
  const { table, warnings } = await tableOf(source);
  let due = { phase: "", ms: 0 };
  const model = await fit(table, {
    ...settings,
    signal,
    onProgress(progress) {
      if (progress.phase === due.phase && progress.elapsedMs < due.ms) return;
      due = { phase: progress.phase, ms: progress.elapsedMs + REPORT_MS };
      onProgress(progress);
    },
  });
  const { target, engine, summary } = model;
  const { name, title, baseline } = taskOf(model).metric;
  return {
    ...{ target, engine, summary, metric: { name, title, baseline }, ...judge(model) },
    bytes: new Uint8Array(model.toBytes()),
    notes: [...warnings, ...model.warnings, ...droppedNotes(summary.dropped)],
  };
}

function judge({ judged, classes }: FreshModel): Pick<Trained, "scores" | "byClass" | "points"> {
  const { answers, targets } = judged;
  const estimate = answers.refine(judged.estimate);
  const { scores, byClass } = answers.score(estimate, targets);
  if (classes) return { scores: { ...scores }, byClass };
  const [predicted, intervals] = [answers.points(estimate), answers.quantiles([0.05, 0.95]).of(estimate)];
  const stride = Math.ceil(targets.length / MOST_POINTS);
  const points = intervals.flatMap(([low, high], row) =>
    row % stride ? [] : { actual: targets[row], predicted: predicted[row], low, high },
  );
  return { scores: { ...scores }, points };
}

/** On the rows that the fit kept, since a line of totals or a wild target would drown every rise in the error. */
export async function explain({
  bytes,
  source,
  settings,
}: Fitting & { bytes: Uint8Array }): Promise<Explanation> {
  const [model, parsed] = await Promise.all([openModel(bytes), tableOf(source)]);
  const { train } = await prepareAsFit(parsed, settings);
  return model.explain(selectRows(parsed.table, train.kept));
}
