import { listNames } from "@quantab/core";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import type { Model } from "@quantab/model";
import type { ColumnSchema } from "@quantab/preprocessing";
import { describeMonotone } from "@quantab/preprocessing/internal";
import { describeClasses, describeDropped, describeError, describeTextModel } from "./describe.js";
import type { ModelFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { aligned, figure, print, printJson } from "./print.js";

export async function runInspect(
  path: string,
  flags: ModelFlags & { readonly json?: boolean },
): Promise<void> {
  const model = await openModelFile(path, { ...flags, engine: "reference" });
  const { target, task, classes, schema, calibration, classCalibration, summary, aim } = model;
  const { id: metric, name: metricName } = taskOf(model).metric;
  if (flags.json)
    return printJson({ target, task, classes, schema, calibration, classCalibration, metric, aim, summary });
  const members = summary.members.map(({ share, error, epoch, label }) => [share, error, epoch || "", label]);
  print(
    `Predicts ${JSON.stringify(target)}. Fitted on ${figure(summary.rows)} rows, with the preset ${summary.preset} and seed ${summary.seed}.`,
    ...describeClasses(model),
    ...summary.notes,
    "",
    "Columns:",
    ...aligned(
      schema.columns.map((column) => [column.name, column.kind, rangeOf(column)]),
      "  ",
    ),
    ...describeDropped(model),
    ...describeMonotone(model),
    ...describeTextModel(model),
    ...(members.length > 0
      ? ["", "Members:", ...aligned([["share", metricName, "epoch", "member"], ...members], "  ")]
      : []),
    "",
    ...describeError(model),
    ...describeCalibration(model),
    ...describeSets(model),
  );
}

function rangeOf(column: ColumnSchema): string {
  if (column.kind === "text")
    return `words${column.recurring ? `, and ${figure(column.recurring.length)} texts that recur` : ""}`;
  if (column.kind === "category")
    return `${column.text ? "words, and " : ""}${figure(column.levels.length)} levels: ${listNames(column.levels, 4)}`;
  // Four digits may be years, which take no comma.
  const number =
    Math.max(-column.low, column.high) < 1e4
      ? (value: number): string => figure(value).replace(",", "")
      : figure;
  const show =
    column.kind === "number" ? number : (time: number): string => new Date(time).toISOString().slice(0, 10);
  return `${show(column.low)} to ${show(column.high)}`;
}

function describeCalibration({ calibration }: Model): string[] {
  if (!calibration) return [];
  const { rows, adaptive, nonNegative } = calibration;
  const least = 1 / (rows + 1);
  return [
    "",
    `Calibrated on ${figure(rows)} held-out rows, which support levels from ${least.toPrecision(2)} to 1 − ${least.toPrecision(2)}.`,
    `Intervals ${adaptive > 0 ? "follow each row's noise" : "have one width for all rows"}${nonNegative ? ", and stop at zero" : ""}.`,
  ];
}

function describeSets({ classCalibration, classes = [] }: Model): string[] {
  if (!classCalibration) return [];
  const { rows, counts } = classCalibration;
  const rarest = counts.indexOf(Math.min(...counts));
  return [
    "",
    `Probabilities and sets are calibrated on ${figure(rows)} held-out rows.`,
    `The rarest class among them is ${JSON.stringify(classes[rarest])}, with ${figure(counts[rarest])}.`,
  ];
}
