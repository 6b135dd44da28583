/** A model's scores on rows that have the target. */
import {
  type Column,
  DataError,
  type Estimate,
  listNames,
  selectRows,
  type Table,
  takeRows,
  type Warning,
} from "@quantab/core";
import { accuracy, auc, coverage, crps, intervalScore, logLoss, mae, r2, rmse } from "@quantab/evaluation";
import { type Calibration, calibratedQuantiles } from "@quantab/evaluation/calibration";
import { conform, findColumn, readLabels, readNumbers } from "@quantab/preprocessing";
import type { Description } from "./file.js";

/** The scores of a model of numbers. All but `r2` and `coverage90` are in the target's units. */
export interface RegressionScores {
  /** How many rows were scored. */
  readonly rows: number;
  /** The root of the mean squared error. */
  readonly rmse: number;
  /** The mean absolute error. */
  readonly mae: number;
  /** The share of the targets' variance that is explained. */
  readonly r2: number;
  /** The continuous ranked probability score, from 50 calibrated quantiles. */
  readonly crps: number;
  /** The share of targets between the quantiles at 0.05 and 0.95. */
  readonly coverage90: number;
  /** That interval's mean width, plus 20 times the mean distance by which the target falls outside. */
  readonly intervalScore90: number;
}

/** The scores of a model of classes. */
export interface ClassScores {
  /** How many rows were scored. */
  readonly rows: number;
  /** The share of rows whose likeliest class is right. */
  readonly accuracy: number;
  /** The mean of −ln p(right class). */
  readonly logLoss: number;
  /** The area under the ROC curve, each class against the rest. Null if only one class occurs. */
  readonly auc: number | null;
}

/** What `evaluate` finds. */
export interface Evaluation {
  /** Which kind they are follows the model's `task`. */
  readonly scores: RegressionScores | ClassScores;
  /** About the rows. */
  readonly warnings: Warning[];
}

export interface LabelledRows {
  readonly features: Table;
  /** Numbers, or class positions, of which −1 is a class that the model does not know. */
  readonly targets: Float64Array;
  readonly warnings: Warning[];
}

/** The rows that have a target, conformed to the schema. */
export function labelled(
  table: Table,
  { target, classes, schema }: Pick<Description, "target" | "classes" | "schema">,
): LabelledRows & { readonly kept: Int32Array } {
  const column = findColumn(table, target, "target");
  const { values: all, warnings: ofTarget } = classes
    ? classPositions(column, classes)
    : { values: readNumbers(column, "target"), warnings: [] };
  const kept = Int32Array.from(all.keys()).filter((row) => !Number.isNaN(all[row]));
  const name = JSON.stringify(column.name);
  if (kept.length === 0)
    throw new DataError(`No row has a value for the target ${name}.`, { code: "no_targets" });
  const blank = table.rows - kept.length;
  const { table: features, warnings } = conform(table, schema);
  const message = `Left out ${blank} ${blank === 1 ? "row" : "rows"} whose target ${name} is blank.`;
  if (blank > 0) ofTarget.push({ code: "blank_target", message, column: column.name });
  return {
    kept,
    features: blank > 0 ? selectRows(features, kept) : features,
    targets: takeRows(all, kept),
    warnings: [...ofTarget, ...warnings],
  };
}

function classPositions(
  column: Column,
  classes: readonly string[],
): { values: Float64Array; warnings: Warning[] } {
  const { codes, levels } = readLabels(column);
  const known = new Map(classes.map((label, position) => [label.toLowerCase(), position]));
  const positions = levels.map((label) => known.get(label.toLowerCase()) ?? -1);
  const values = Float64Array.from(codes, (code) => (code < 0 ? Number.NaN : positions[code]));
  const unknown = levels.filter((_, level) => positions[level] < 0);
  if (unknown.length === 0) return { values, warnings: [] };
  const found = `The target ${JSON.stringify(column.name)} holds ${listNames(unknown, 4)}, and the model's classes are ${listNames(classes)}.`;
  const details = { code: "unknown_class", column: column.name };
  if (unknown.length === levels.length) throw new DataError(`${found} No row can be scored.`, details);
  return { values, warnings: [{ ...details, message: `${found} Those rows count as wrong.` }] };
}

const CRPS_LEVELS = 50;
/** Rows whose quantiles are held at once. */
const BLOCK = 10_000;

/** Without a calibration, the estimate is of classes. */
export function score(
  estimate: Estimate,
  targets: Float64Array,
  calibration?: Calibration,
): Evaluation["scores"] {
  const { values, knots } = estimate;
  const rows = targets.length;
  if (!calibration) {
    return {
      rows,
      accuracy: accuracy(values, targets),
      logLoss: logLoss(values, targets),
      auc: auc(values, targets),
    };
  }
  const levels = Array.from({ length: CRPS_LEVELS }, (_, j) => (j + 0.5) / CRPS_LEVELS);
  let total = 0;
  for (let start = 0; start < rows; start += BLOCK) {
    const block = {
      values: values.subarray(start, start + BLOCK),
      knots: knots?.subarray((start * knots.length) / rows),
    };
    const own = targets.subarray(start, start + BLOCK);
    total += own.length * crps(calibratedQuantiles(calibration, block, levels), levels, own);
  }
  const [low, high] = [0.05, 0.95].map((level) => calibratedQuantiles(calibration, estimate, [level]).flat());
  return {
    rows,
    rmse: rmse(values, targets),
    mae: mae(values, targets),
    r2: r2(values, targets),
    crps: total / rows,
    coverage90: coverage(low, high, targets),
    intervalScore90: intervalScore(low, high, targets, 0.1),
  };
}
