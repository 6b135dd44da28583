import type { Calibrations, ServedTask } from "./task.js";

const POINTS: Record<string, string> = {
  mae: "a prediction is a median",
  mape: "a prediction lies below the median, since errors on small targets count more",
  rmsle: "a prediction is the mean of ln(1 + y), turned back",
  "balanced-accuracy": "a label is the class whose probability is highest for its frequency",
  f1: "labels are tuned for the mean F1 of all classes",
};

/** For a model whose metric is not its task's own, a sentence on what that means for its predictions. */
export function describeMetric({
  classes,
  metric,
  aim,
}: Pick<ServedTask, "classes"> & Calibrations): string[] {
  if (!metric) return [];
  const point =
    aim?.positive === undefined
      ? POINTS[metric]
      : `the positive class is ${JSON.stringify(classes?.[aim.positive])}, which a row gets above a probability of ${aim.offsets[1 - aim.positive].toPrecision(3)}`;
  return [`Fitted for the metric ${metric}${point ? `: ${point}` : ""}.`];
}
