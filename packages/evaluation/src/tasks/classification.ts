/** The task of predicting one of several labels. */
import { UsageError } from "@quantab/core";
import { weightedMean } from "@quantab/core/internal";
import { greedy } from "@quantab/ensembles";
import { readClassTargets } from "@quantab/preprocessing/internal";
import { accuracy, auc, likeliest, logLoss } from "../class-metrics.js";
import type { LearningTask } from "./task.js";

export function classification(target: string, classes: readonly string[]): LearningTask {
  const width = classes.length;
  const error: LearningTask["error"] = (reduced, _, weights) =>
    weightedMean(
      reduced.map((p) => -Math.log(Math.max(p, 1e-15))),
      weights,
    );
  return {
    name: "classification",
    target,
    classes,
    metric: { key: "logLoss", name: "log loss", title: "Log loss", baseline: "the frequencies" },
    readTargets: (column, reading) => readClassTargets(column, reading, classes),
    findWild: () => new Set(),
    distanceAmong: (targets) => (a, b) => Number(targets[a] !== targets[b]),
    baseline({ targets, weights }) {
      const totals = new Float64Array(width);
      for (const [row, label] of targets.entries()) totals[label] += weights?.[row] ?? 1;
      const sum = totals.reduce((a, b) => a + b);
      return totals.map((total) => total / sum);
    },
    strata: (targets) => targets,
    reduce: (values, targets) => targets.map((label, row) => (label < 0 ? 0 : values[row * width + label])),
    error,
    select: (members, targets, { weights }) =>
      greedy(members, (reduced) => error(reduced, targets, weights), { rounds: 12, replacement: true }),
    calibrate: () => ({ stored: {}, warnings: [], examples: [] }),
    answers: () => ({
      points: ({ values }) => likeliest(values, width),
      extras: ({ values }) => ({
        probabilities: Array.from({ length: values.length / width }, (_, row) =>
          Array.from(values.subarray(row * width, (row + 1) * width)),
        ),
      }),
      quantiles() {
        throw new UsageError("A model of classes has no quantiles.", { code: "no_quantiles" });
      },
      score: ({ values }, targets) => ({
        rows: targets.length,
        accuracy: accuracy(values, targets),
        logLoss: logLoss(values, targets),
        auc: auc(values, targets),
      }),
    }),
  };
}
