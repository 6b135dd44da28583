/** A task under a metric that is not its own: all that a stored model needs. aiming.ts adds what a fit does. */
import { DataError } from "@quantab/core";
import type { Aim } from "./aim.js";
import type { Measure, MetricName } from "./measures.js";
import type { ServedTask } from "./task.js";

export function judgedBy(task: ServedTask, id: MetricName, measure: Measure, aim?: Aim): ServedTask {
  const { key, rises, excludes, of } = measure;
  const name = rises ? `1 − ${measure.name}` : measure.name;
  return {
    ...task,
    metric: {
      ...{ id, key, name, title: name },
      baseline: task.classes ? task.metric.baseline : "the best constant",
      curve: rises ? task.metric.name : name,
    },
    readTargets(column, reading, schema) {
      const read = task.readTargets(column, reading, schema);
      const count = excludes ? read.values.filter(excludes[1]).length : 0;
      if (count === 0) return read;
      const message = `The ${name} leaves out the rows where ${JSON.stringify(column.name)} is ${excludes?.[0]}: ${count} of them.`;
      const found = { code: "metric_undefined", column: column.name };
      if (
        Number.isNaN(
          of(
            read.values.map(() => 1),
            read.values.filter((y) => !Number.isNaN(y)),
          ),
        )
      )
        throw new DataError(`${message} None is left.`, found);
      const details = { columns: [column.name], count };
      return { ...read, warnings: [...read.warnings, { ...found, message, details }] };
    },
    // Blends are linear in the probabilities too, and these metrics need them all.
    reduce: (values) => values,
    error: (values, targets, weights) => errorOf(measure, of(values, targets, weights, aim)),
    answers(stored) {
      const answers = task.answers(stored);
      return {
        ...answers,
        score(estimate, targets) {
          const scored = answers.score(estimate, targets);
          const score = of(estimate.values, targets, undefined, stored.aim);
          return { ...scored, scores: { ...scored.scores, [key]: Number.isNaN(score) ? null : score } };
        },
      };
    },
  };
}

/** Less is better. Rows that leave a score of classes undefined, by having only one, hold no error. */
export function errorOf({ rises }: Measure, score: number): number {
  return rises ? 1 - score || 0 : score;
}
