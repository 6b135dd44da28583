/** A task as a fit under a chosen metric sees it. Serving needs none of this. */
import { DataError, type Labelled, listNames, takeRows, UsageError, unknownName } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import { baggedGreedy } from "@quantab/ensembles/internal";
import { aimClasses } from "./aiming-classes.js";
import { aimNumbers } from "./aiming-numbers.js";
import { judgedBy } from "./judged.js";
import { CLASS_MEASURES, type Measure, type MetricName, measuresFor, NUMBER_MEASURES } from "./measures.js";
import type { LearningTask } from "./task.js";

/** Rows, perhaps with each one's position in the user's table. */
type Placed = Labelled & { readonly kept?: Int32Array };

/** Under its own metric, or none, that is the task itself. A `literal` fit, as under "paper", takes no other. */
export function aimAt(
  plain: LearningTask,
  metric: MetricName | undefined,
  { train, validation }: { readonly train: Placed; readonly validation?: Placed },
  literal = false,
): LearningTask {
  if (metric === undefined || metric === plain.metric.id) return plain;
  const { classes, target } = plain;
  const all = ["rmse", ...Object.keys(NUMBER_MEASURES), "log-loss", ...Object.keys(CLASS_MEASURES)];
  if (!all.includes(metric)) throw unknownName("metric", metric, all);
  const measure = measuresFor(classes)[metric];
  if (!measure) {
    const names = listNames([plain.metric.id, ...Object.keys(measuresFor(classes))]);
    const other = classes ? "regression" : "classification";
    const message = `The metric "${metric}" does not suit ${plain.name}, which is the task of ${JSON.stringify(target)}. Choose among ${names}, or set --task ${other}.`;
    throw new UsageError(message, { code: "bad_option", option: "metric" });
  }
  if (literal) {
    const message = `The preset "paper" is the published protocol, which stops on the ${plain.metric.name}. For the metric "${metric}", choose another preset.`;
    throw new UsageError(message, { code: "bad_option", option: "metric" });
  }
  checkTargets(target, metric, measure, train, "");
  if (validation) checkTargets(target, metric, measure, validation, " of the validation rows");

  const judged = { ...plain, ...judgedBy(plain, metric, measure) };
  const select: LearningTask["select"] = (members, targets, { weights, generator }) => {
    const errorOn = (rows: Int32Array): ((values: Float64Array) => number) => {
      const [own, counted] = [takeRows(targets, rows), weights && takeRows(weights, rows)];
      return (values) => task.error(values, own, counted);
    };
    return baggedGreedy(members, targets.length, errorOn, generator);
  };
  const task = classes
    ? aimClasses({ ...judged, select }, plain, measure, train)
    : aimNumbers({ ...judged, select }, train);
  if (task.estimand?.power && !train.targets.some((value) => value > 0)) {
    const message = `The metric "${metric}" needs a target above zero in some row, and ${JSON.stringify(target)} has none.`;
    throw new DataError(message, { code: "metric_undefined", column: target });
  }
  return {
    ...task,
    calibrate(heldOut, context) {
      const calibrated = task.calibrate(heldOut, context);
      const stored = { ...calibrated.stored, metric };
      const { aim } = stored;
      return {
        ...calibrated,
        stored,
        forRefit: (...both) => ({ ...calibrated.forRefit(...both), aim, metric }),
      };
    },
  };
}

function checkTargets(
  column: string,
  metric: string,
  { excludes }: Measure,
  rows: Placed,
  where: string,
): void {
  const { targets, kept } = rows;
  const bad = Int32Array.from(targets.keys()).filter((row) => excludes?.[1](targets[row]));
  if (bad.length === 0) return;
  const { phrase } = nameRows(kept ? takeRows(kept, bad) : bad);
  const message = `The metric "${metric}" is undefined where the target is ${excludes?.[0]}, as ${JSON.stringify(column)} is in ${phrase}${where}. Choose another, such as "mae", or leave those rows out.`;
  throw new DataError(message, { code: "metric_undefined", column });
}
