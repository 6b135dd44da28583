/** Decides the task from the training table's target. */
import type { Column, Task } from "@quantab/core";
import {
  describeClasses,
  describeTarget,
  holdsLabels,
  type InferredTask,
  mentionClasses,
} from "@quantab/preprocessing/internal";
import { classification, classScoring, servedClasses } from "./classification.js";
import { judgedBy } from "./judged.js";
import { measuresFor } from "./measures.js";
import { NUMBER_SCORING, regression, servedNumbers } from "./regression.js";
import type { Calibrations, LearningTask, Scoring, ServedTask } from "./task.js";

/** Unless the user names the task, a target of numbers is regression and any other is classification. */
export function inferTask(
  column: Column,
  { task, gaps = [] }: { readonly task?: Task; readonly gaps?: readonly string[] },
): InferredTask<LearningTask> {
  const { name } = column;
  if (task ? task === "classification" : holdsLabels(column, gaps)) {
    const { classes, warnings } = describeClasses(column, gaps);
    return { task: classification(name, classes), warnings };
  }
  const { target, warnings } = describeTarget(column, gaps);
  return {
    task: regression(name),
    target,
    warnings: [...warnings, ...(task ? [] : mentionClasses(column, gaps))],
  };
}

/** The task of a fitted model. */
export function taskOf({
  target,
  classes,
  metric,
  aim,
}: Pick<ServedTask, "target" | "classes"> & Calibrations): ServedTask {
  const task = classes ? servedClasses(target, classes) : servedNumbers(target);
  const measure = metric && measuresFor(classes)[metric];
  return measure ? judgedBy(task, metric, measure, aim) : task;
}

/** For a number of classes, which is 0 in regression. */
export function scoringOf(classes = 0): Scoring {
  return classes > 0 ? classScoring(classes) : NUMBER_SCORING;
}
