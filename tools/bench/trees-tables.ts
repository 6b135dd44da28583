/** Folds of a table's training file, as an estimator takes them. */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createGenerator, type FitContext, type Labelled, mean } from "@quantab/core";
import { takeLabelled } from "@quantab/core/internal";
import { readTable } from "@quantab/datasets";
import { inferTask } from "@quantab/evaluation/tasks/internal";
import { prepare } from "@quantab/preprocessing/internal";

export type Fold = Required<Pick<FitContext, "task" | "classes" | "train" | "validation">> & {
  test: Labelled;
};

/** Up to four folds. Each tests on a random quarter, and stops on a fifth of the rest. */
export async function readFolds(folder: string, count: number): Promise<Fold[]> {
  const { target, task: kind, categorical } = JSON.parse(readFileSync(join(folder, "info.json"), "utf8"));
  const { table } = await readTable(join(folder, "train.csv"));
  const { task, train } = prepare({ train: table }, { target, categorical }, (column) =>
    inferTask(column, { task: kind }),
  );
  const order = createGenerator("folds").permutation(train.table.rows);
  return Array.from({ length: Math.min(count, 4) }, (_, fold) => {
    const rest = order.filter((_, i) => i % 4 !== fold);
    const cut = Math.round(rest.length / 5);
    return {
      task: task.name,
      classes: task.classes?.length ?? 0,
      train: takeLabelled(train, rest.subarray(cut)),
      validation: takeLabelled(train, rest.subarray(0, cut)),
      test: takeLabelled(
        train,
        order.filter((_, i) => i % 4 === fold),
      ),
    };
  });
}

/** RMSE, or log loss where there are several values for each row. */
export function errorOf(values: ArrayLike<number>, targets: Float64Array): number {
  const width = values.length / targets.length;
  if (width === 1) return Math.sqrt(mean(targets.map((target, row) => (target - values[row]) ** 2)));
  return mean(targets.map((target, row) => -Math.log(Math.max(values[row * width + target], 1e-15))));
}
