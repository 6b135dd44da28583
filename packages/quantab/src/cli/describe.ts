/** The words about a model that the commands and the playground share. */
import { listNames } from "@quantab/core";
import { describeMetric, taskOf } from "@quantab/evaluation/tasks/internal";
import type { Model, Summary } from "@quantab/model";
import { isWorded } from "@quantab/preprocessing/internal";
import { aligned, figure } from "./print.js";

export const SEEN = "stopping and selection saw these rows, so new ones may score worse";
const KINDS = { number: "Numbers", category: "Categories", date: "Dates", text: "Text" };

/** Of the scores. */
export const TITLES: Record<string, string> = {
  rows: "Rows",
  rmse: "RMSE",
  mae: "MAE",
  bias: "Bias",
  mape: "MAPE",
  rmsle: "RMSLE",
  poisson: "Poisson deviance",
  tweedie: "Tweedie deviance",
  r2: "R²",
  crps: "CRPS",
  coverage90: "Coverage of the 90% interval",
  intervalScore90: "Interval score (90%)",
  accuracy: "Accuracy",
  balancedAccuracy: "Balanced accuracy",
  f1: "F1",
  logLoss: "Log loss",
  auc: "AUC",
  brier: "Brier score",
  calibrationError: "Calibration error",
  setCoverage90: "Coverage of the 90% set",
  setSize90: "Labels in the 90% set",
};

export function describeClasses({ classes }: Pick<Model, "classes">): string[] {
  return classes ? [`${figure(classes.length)} classes: ${listNames(classes)}`] : [];
}

export function describeColumns({ schema }: Model): string[] {
  return Object.entries(KINDS).flatMap(([kind, title]) => {
    const names = schema.columns
      .filter((column) => (kind === "text" ? isWorded(column) : column.kind === kind))
      .map(({ name }) => name);
    return names.length > 0 ? `${title}: ${listNames(names)}` : [];
  });
}

export function describeTextModel({ schema: { textModel } }: Model): string[] {
  if (!textModel) return [];
  return [
    `Text is also embedded with ${textModel.name}. Serving needs that model, the package @huggingface/transformers, ` +
      "and predictAsync in place of the methods that block.",
  ];
}

export function describeDropped({ summary: { dropped } }: { summary: Pick<Summary, "dropped"> }): string[] {
  const byReason = new Map<string, string[]>();
  for (const { name, reason } of dropped) byReason.set(reason, [...(byReason.get(reason) ?? []), name]);
  return [...byReason].map(
    ([reason, names]) => `Dropped ${listNames(names)}${names.length > 1 ? ", each" : ""} because ${reason}.`,
  );
}

export function describeError(model: Model): string[] {
  const { summary } = model;
  const { heldOut, heldOutRows, validationError, baselineError } = summary;
  const { name: metric, baseline } = taskOf(model).metric;
  return [
    ...describeMetric(model),
    `Held-out ${metric}, on ${figure(heldOutRows)} rows (${heldOut}):`,
    ...aligned(
      [
        ["this model", validationError, summary.members.length > 0 ? SEEN : ""],
        [`baseline, predicting ${baseline}`, baselineError, ""],
      ],
      "  ",
    ),
  ];
}
