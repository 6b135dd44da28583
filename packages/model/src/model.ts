/** A fitted model: rows in, numbers out. */
import {
  type Estimate,
  type Predictor,
  QuantabError,
  type Row,
  type Table,
  type Task,
  UsageError,
  type Warning,
} from "@quantab/core";
import { type Chunk, tableForModel } from "@quantab/core/rows";
import { likeliest } from "@quantab/evaluation";
import { type Calibration, calibratedQuantiles, unsupportedLevels } from "@quantab/evaluation/calibration";
import { conform, type Schema } from "@quantab/preprocessing";
import { type Contents, writeModel } from "./file.js";
import { gapWarnings, withGaps } from "./gaps.js";
import { type Explanation, permutationImportance } from "./importance.js";
import { labelled } from "./labelled.js";
import { type Evaluation, score } from "./scores.js";
import type { Summary } from "./summary.js";

/** Records, or a table from one of Quantab's readers. Columns are matched by name, and others are passed over. */
export type Rows = readonly Row[] | Table;

/** All that a model says about some rows. */
export interface Prediction {
  /** For each row: the expected target, or the position of the likeliest class in `classes`. */
  readonly predictions: number[];
  /** For each row, its quantiles at the levels that were asked for. */
  readonly quantiles?: number[][];
  /** For each row, the probability of each class. */
  readonly probabilities?: number[][];
  /** Unseen categories, values far out of range, and levels that the calibration cannot support. */
  readonly warnings: Warning[];
}

/** A fitted model. A row's answer does not depend on the other rows, unless it retrieves its context. */
export interface Model {
  /** The column that it predicts. */
  readonly target: string;
  /** Whether that holds numbers or classes. */
  readonly task: Task;
  /** The class labels, for classification. */
  readonly classes?: readonly string[];
  /** The columns that it reads. */
  readonly schema: Schema;
  /** How its quantiles are calibrated, for regression. */
  readonly calibration?: Calibration;
  /** How it was fitted. */
  readonly summary: Summary;
  /** For each row: the expected target, or the position of the likeliest class in `classes`. */
  predict(rows: Rows): number[];
  /** For each row, its calibrated quantiles at `levels`, each strictly between 0 and 1. They never cross. */
  quantiles(rows: Rows, levels: readonly number[]): number[][];
  /** Each row's noise variance as the objective estimates it, uncalibrated. Only AdaQR and its like have one. */
  noiseVariance(rows: Rows): number[] | undefined;
  /** Predicts on the model's engine, without blocking where that allows it, and also returns warnings. */
  predictAsync(rows: Rows, options?: { readonly quantiles?: readonly number[] }): Promise<Prediction>;
  /** Scores the model on rows that have the target. Those where it is blank are left out, with a warning. */
  evaluate(rows: Rows): Promise<Evaluation>;
  /** How much the error on rows that have the target grows when each column is shuffled. */
  explain(rows: Rows, options?: { readonly seed?: number }): Promise<Explanation>;
  /** The model file. */
  toBytes(): Uint8Array;
}

/** `blocking` serves the synchronous methods, and `patient` the others. */
export function createModel(contents: Contents, blocking: Predictor, patient: Predictor): Model {
  const { target, classes, schema, calibration, gaps, summary } = contents;
  const names = [...schema.columns.map(({ name }) => name), target];
  const tableOf = (rows: Rows): Table => {
    if (Array.isArray(rows)) return tableForModel(rows, names);
    if (Array.isArray((rows as Table | undefined)?.columns)) return rows as Table;
    throw new UsageError("Expected an array of rows. For one row, pass [row].", { code: "not_rows" });
  };
  const nothing: Estimate = { values: new Float64Array(0), noiseVariance: new Float64Array(0) };

  const estimate = (rows: Rows, spread: boolean): Estimate => {
    const table = tableOf(rows);
    if (table.rows === 0) return nothing;
    const { table: features } = conform(table, schema);
    return withGaps(finite(blocking.estimate(features, { spread }), features), features, gaps);
  };
  const estimateFeatures = async (features: Table, spread: boolean): Promise<Estimate> =>
    withGaps(finite(await patient.estimateAsync(features, { spread }), features), features, gaps);

  const pointsOf = ({ values }: Estimate): number[] =>
    classes ? likeliest(values, classes.length) : Array.from(values);
  const calibrationFor = (levels: readonly number[]): Calibration => {
    if (!calibration) throw new UsageError("A model of classes has no quantiles.", { code: "no_quantiles" });
    if (
      Array.isArray(levels) &&
      levels.every((level) => typeof level === "number" && level > 0 && level < 1)
    ) {
      return calibration;
    }
    const message = `Quantile levels are a list of numbers strictly between 0 and 1, such as 0.05 and 0.95, not ${levels}.`;
    throw new UsageError(message, { code: "bad_level" });
  };

  return {
    target,
    task: classes ? "classification" : "regression",
    classes,
    schema,
    calibration,
    summary,
    toBytes: () => writeModel(contents),
    predict: (rows) => pointsOf(estimate(rows, false)),
    quantiles: (rows, levels) => calibratedQuantiles(calibrationFor(levels), estimate(rows, true), levels),
    noiseVariance(rows) {
      const { noiseVariance } = estimate(rows, true);
      return noiseVariance && Array.from(noiseVariance);
    },
    async predictAsync(rows, { quantiles: levels, ...others } = {}) {
      const asked = levels && { levels, calibration: calibrationFor(levels) };
      const table = tableOf(rows);
      const features = table.rows > 0 ? conform(table, schema) : undefined;
      const found = features ? await estimateFeatures(features.table, !!asked) : nothing;
      const sharesOf = (_: unknown, row: number): number[] =>
        Array.from(found.values.subarray(row * (classes?.length ?? 0), (row + 1) * (classes?.length ?? 0)));
      return {
        predictions: pointsOf(found),
        ...(asked && { quantiles: calibratedQuantiles(asked.calibration, found, asked.levels) }),
        ...(classes && { probabilities: Array.from({ length: table.rows }, sharesOf) }),
        warnings: [
          ...unknownOptions(others, "quantiles"),
          ...(features?.warnings ?? []),
          ...(features
            ? gapWarnings(features.table, gaps, (row) => row + ((table as Chunk).firstRow ?? 0))
            : []),
          ...(found.warnings ?? []),
          ...(asked ? unsupportedLevels(asked.calibration, asked.levels) : []),
        ],
      };
    },
    async evaluate(rows) {
      const { features, targets, kept, warnings } = labelled(tableOf(rows), contents);
      return {
        scores: score(await estimateFeatures(features, true), targets, calibration),
        warnings: [...warnings, ...gapWarnings(features, gaps, (row) => kept[row])],
      };
    },
    async explain(rows, { seed = 0, ...others } = {}) {
      const predict = async (features: Table): Promise<Float64Array> =>
        (await estimateFeatures(features, false)).values;
      const found = await permutationImportance(labelled(tableOf(rows), contents), !!classes, predict, seed);
      return { ...found, warnings: [...unknownOptions(others, "seed"), ...found.warnings] };
    },
  };
}

function unknownOptions(others: object, known: string): Warning[] {
  return Object.keys(others).map((option) => ({
    code: "unknown_option",
    message: `There is no option ${JSON.stringify(option)}, so it is ignored. The only one is "${known}".`,
    details: { option },
  }));
}

/** The last guard against a NaN in anyone's output. */
function finite(estimate: Estimate, { rows }: Table): Estimate {
  for (const values of [estimate.values, estimate.knots ?? []]) {
    const position = values.findIndex((value) => !Number.isFinite(value));
    if (position < 0) continue;
    const row = 1 + Math.floor((position * rows) / values.length);
    const message = `The model overflows on row ${row}. Its training nearly diverged: fit it again with lower rates.`;
    throw new QuantabError(message, { code: "overflow", row });
  }
  return estimate;
}
