/** Decides the task from the training table's target. */
import { type Column, DataError, type Task } from "@quantab/core";
import { readLabels } from "@quantab/preprocessing";
import { describeTarget, type InferredTask } from "@quantab/preprocessing/internal";
import { classification } from "./classification.js";
import { regression } from "./regression.js";
import type { LearningTask } from "./task.js";

/** Up to this many classes are believed however few the rows. */
const FEW_CLASSES = 20;

export function inferTask(
  column: Column,
  { task, gaps = [] }: { readonly task?: Task; readonly gaps?: readonly string[] },
): InferredTask<LearningTask> {
  const { name } = column;
  if (task !== "classification") return { task: regression(name), ...describeTarget(column, gaps) };
  const { levels, codes } = readLabels(column, gaps);
  if (levels.length > Math.max(FEW_CLASSES, codes.length / 2)) {
    throw new DataError(
      `The target ${JSON.stringify(name)} has ${levels.length} different values in ${codes.length} rows, too many to be classes. ` +
        "If it is a quantity, leave out --task classification.",
      { code: "too_many_classes", column: name },
    );
  }
  return { task: classification(name, levels), warnings: [] };
}

/** The task of a fitted model. */
export function taskOf({ target, classes }: Pick<LearningTask, "target" | "classes">): LearningTask {
  return classes ? classification(target, classes) : regression(target);
}
