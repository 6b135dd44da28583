/** The lines about a model that `fit` and `inspect` share. */
import { listNames } from "@quantab/core";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import type { Model } from "@quantab/model";
import { isWorded } from "@quantab/preprocessing/internal";
import { aligned, figure } from "./print.js";

const SEEN = "stopping and selection saw these rows, so new ones may score worse";
const KINDS = { number: "Numbers", category: "Categories", date: "Dates", text: "Text" };

export function describeClasses({ classes }: Model): string[] {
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

export function describeDropped({ summary: { dropped } }: Model): string[] {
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
