/** A fitted model: rows in, numbers out. */
import {
  type Estimate,
  listNames,
  QuantabError,
  type Table,
  type Task,
  UsageError,
  type Warning,
} from "@quantab/core";
import { type Chunk, tableForModel } from "@quantab/core/rows";
import type { Aim, ClassCalibration, MetricName, Scored } from "@quantab/evaluation";
import type { Calibration } from "@quantab/evaluation/calibration";
import { type Question, taskOf } from "@quantab/evaluation/tasks/internal";
import { conform, findColumn, type Schema } from "@quantab/preprocessing";
import { type LabelledRows, type Profile, readLabelled } from "@quantab/preprocessing/internal";
import {
  type ContributionOptions,
  type Contributions,
  contributionsOf,
  type Probing,
} from "./contributions.js";
import { type Drift, driftOf } from "./drift.js";
import { type Contents, writeModel } from "./file.js";
import { gapWarnings, withGaps } from "./gaps.js";
import { type GroupScores, scoreGroups } from "./groups.js";
import { type Explanation, permutationImportance } from "./importance.js";
import type { EnsemblePredictor } from "./predictor.js";
import { recalibrate } from "./recalibrate.js";
import type { Summary } from "./summary.js";

/** A record with any keys. */
// biome-ignore lint/suspicious/noExplicitAny: an interface is assignable to a record of `any`, and to no other.
export type AnyRow = Readonly<Record<string, any>>;

/** Records, or a table from one of Quantab's readers. Columns are matched by name, and others are passed over. */
export type Rows<Input = AnyRow> = readonly Input[] | Table;

/** All that a model says about some rows. */
export interface Prediction<Label extends string = string> {
  /** For each row: the expected target, or the position of the likeliest class in `classes`, unless a `metric` aims elsewhere. */
  readonly predictions: number[];
  /** For each row, its quantiles at the levels that were asked for. */
  readonly quantiles?: number[][];
  /** For each row, its predicted class. */
  readonly labels?: Label[];
  /** For each row, the probability of each class. */
  readonly probabilities?: number[][];
  /** For each row, its set at the level that was asked for. */
  readonly sets?: Label[][];
  /** For each row, what each column contributes, if that was asked for. */
  readonly contributions?: Contributions[];
  /** Unseen categories, values far out of range, and levels that the calibration cannot support. */
  readonly warnings: Warning[];
}

/** What `predictAsync` can be asked for, beside the predictions. */
export interface PredictOptions {
  /** Levels, each strictly between 0 and 1. */
  readonly quantiles?: readonly number[];
  /** A level, such as 0.9. */
  readonly sets?: number;
  /** Whether to explain each row, as `contributions` does. */
  readonly contributions?: boolean | ContributionOptions;
}

/** The parts of a prediction that are certain once they are asked for. */
type Answered<Asked, Label> = (Asked extends { readonly quantiles: readonly number[] }
  ? { readonly quantiles: number[][] }
  : unknown) &
  (Asked extends { readonly sets: number } ? { readonly sets: Label[][] } : unknown) &
  (Asked extends { readonly contributions: true | object }
    ? { readonly contributions: Contributions[] }
    : unknown);

/** What `evaluate` finds. */
export interface Evaluation extends Scored {
  /** With `by`: the same scores for each of that column's labels. */
  readonly groups?: readonly GroupScores[];
  /** About the rows. */
  readonly warnings: Warning[];
}

/**
 * A fitted model. A row's answer does not depend on the other rows, unless it retrieves its context.
 * `Input` is the row that it takes, and `Label` the names of its classes.
 */
export interface Model<Input = AnyRow, Label extends string = string> {
  /** The column that it predicts. */
  readonly target: string;
  /** Whether that holds numbers or classes. */
  readonly task: Task;
  /** The class labels, for classification. */
  readonly classes?: readonly Label[];
  /** The columns that it reads. */
  readonly schema: Schema;
  /** How its quantiles are calibrated, for regression. */
  readonly calibration?: Calibration;
  /** How its probabilities and sets are calibrated, for classification. */
  readonly classCalibration?: ClassCalibration;
  /** What it was fitted for, if that is not the RMSE or the log loss. */
  readonly metric?: MetricName;
  /** The step by which its predictions aim at that metric, if they need one. */
  readonly aim?: Aim;
  /** How it was fitted. */
  readonly summary: Summary;
  /** From loading it: plugins whose version has changed since the fit. */
  readonly warnings: readonly Warning[];
  /** For each row: the expected target, or the position of the likeliest class in `classes`, unless a `metric` aims elsewhere. */
  predict(rows: Rows<Input>): number[];
  /** For each row, its calibrated quantiles at `levels`, each strictly between 0 and 1. They never cross. */
  quantiles(rows: Rows<Input>, levels: readonly number[]): number[][];
  /** For each row, its predicted class. */
  labels(rows: Rows<Input>): Label[];
  /** For each row, the calibrated probability of each of `classes`. */
  probabilities(rows: Rows<Input>): number[][];
  /** For each row, the labels that together hold the truth at `level`, such as 0.9, for every class. Likeliest first. */
  sets(rows: Rows<Input>, level: number): Label[][];
  /** Each row's noise variance as the objective estimates it, uncalibrated. Only AdaQR and its like have one. */
  noiseVariance(rows: Rows<Input>): number[] | undefined;
  /** For each row, the Shapley value of each column. With `base` they sum to the prediction, or to a class's probability. */
  contributions(rows: Rows<Input>, options?: ContributionOptions<Label>): Contributions[];
  /** Predicts on the model's engine, without blocking where that allows it, and also returns warnings. */
  predictAsync<Asked extends PredictOptions>(
    rows: Rows<Input>,
    options: Asked,
  ): Promise<Prediction<Label> & Answered<Asked, Label>>;
  // With two signatures of the same type parameter, a wrapper that returns a plain `Prediction` implements both.
  /** The same, with options that may be absent. */
  predictAsync<Asked extends PredictOptions>(rows: Rows<Input>, options?: Asked): Promise<Prediction<Label>>;
  /** Scores the model on rows that have the target. Those where it is blank are left out, with a warning. */
  evaluate(rows: Rows<Input>, options?: { readonly by?: string }): Promise<Evaluation>;
  /** How much the error on rows that have the target grows when each column is shuffled. */
  explain(rows: Rows<Input>, options?: { readonly seed?: number }): Promise<Explanation>;
  /** Which columns differ from training by enough to matter and, if the rows have the target, the bias and coverage. */
  drift(rows: Rows<Input>, options?: { readonly ignore?: readonly string[] }): Promise<Drift>;
  /** A new model of the same members, calibrated on recent rows with the target. Its `warnings` are about those. */
  recalibrate(rows: Rows<Input>): Promise<Model<Input, Label>>;
  /** The model file. */
  toBytes(): Uint8Array;
}

export function createModel(contents: Contents, predictor: EnsemblePredictor): Model {
  const { target, classes, schema, calibration, classCalibration, metric, aim, gaps, summary } = contents;
  const task = taskOf(contents);
  const answers = task.answers(contents);
  const names = [...schema.columns.map(({ name }) => name), target];
  const tableOf = (rows: Rows): Chunk => {
    if (Array.isArray(rows)) return tableForModel(rows, names);
    if (Array.isArray((rows as Table | undefined)?.columns)) return rows as Table;
    throw new UsageError("Expected an array of rows. For one row, pass [row].", { code: "not_rows" });
  };
  const nothing: Estimate = { values: new Float64Array(0), noiseVariance: new Float64Array(0) };
  const finish = (found: Estimate, features: Table): Estimate =>
    answers.refine(withGaps(finite(found, features), features, gaps));

  const estimate = (rows: Rows, spread: boolean): Estimate => {
    const table = tableOf(rows);
    if (table.rows === 0) return nothing;
    const { table: features } = conform(table, schema);
    return finish(predictor.estimate(features, { spread }), features);
  };
  const estimateFeatures = async (features: Table, spread: boolean): Promise<Estimate> =>
    features.rows === 0 ? nothing : finish(await predictor.estimateAsync(features, { spread }), features);

  const profiled = (): Contents & { readonly profile: Profile } => {
    const { profile } = contents;
    if (profile) return { ...contents, profile };
    const message =
      "This model was stored without the summary of its columns that contributions and drift need. Fit it again.";
    throw new UsageError(message, { code: "no_profile" });
  };
  const probing = (
    features: Table,
    found: Estimate,
    options: ContributionOptions,
  ): Probing<Contributions[]> => contributionsOf(features, found, { ...profiled(), answers }, options);
  const contributionsAsync = async (steps: Probing<Contributions[]>): Promise<Contributions[]> => {
    let step = steps.next();
    while (!step.done) step = steps.next(await estimateFeatures(step.value, false));
    return step.value;
  };

  const ask = <Answer>(question: Question<Answer>, rows: Rows): Answer[] => question.of(estimate(rows, true));

  return {
    target,
    task: task.name,
    classes,
    schema,
    calibration,
    classCalibration,
    metric,
    aim,
    summary,
    warnings: predictor.warnings,
    toBytes: () => writeModel(contents),
    predict: (rows) => answers.points(estimate(rows, false)),
    quantiles: (rows, levels) => ask(answers.quantiles(levels), rows),
    labels: (rows) => ask(answers.labels(), rows),
    probabilities: (rows) => ask(answers.probabilities(), rows),
    sets: (rows, level) => ask(answers.sets(level), rows),
    noiseVariance(rows) {
      const { noiseVariance } = estimate(rows, true);
      return noiseVariance && Array.from(noiseVariance);
    },
    contributions(rows, options = {}) {
      const steps = probing(conform(tableOf(rows), schema).table, estimate(rows, false), options);
      let step = steps.next();
      while (!step.done)
        step = steps.next(finish(predictor.estimate(step.value, { spread: false, quick: true }), step.value));
      return step.value;
    },
    async predictAsync(
      rows,
      { quantiles: levels, sets: level, contributions, ...others }: PredictOptions = {},
    ) {
      const quantiles = levels && answers.quantiles(levels);
      const sets = level === undefined ? undefined : answers.sets(level);
      const table = tableOf(rows);
      const { table: features, warnings } =
        table.rows > 0 ? conform(table, schema) : { table: { rows: 0, columns: [] }, warnings: [] };
      const found = await estimateFeatures(features, !!quantiles);
      return {
        predictions: answers.points(found),
        ...(quantiles && { quantiles: quantiles.of(found) }),
        ...answers.extras(found),
        ...(sets && { sets: sets.of(found) }),
        ...(contributions && {
          contributions: await contributionsAsync(
            probing(features, found, contributions === true ? {} : contributions),
          ),
        }),
        warnings: [
          ...unknownOptions(others, ["quantiles", "sets", "contributions"]),
          ...warnings,
          ...gapWarnings(features, gaps, (row) => row + (table.firstRow ?? 0)),
          ...(found.warnings ?? []),
          ...((quantiles ?? sets)?.warnings ?? []),
        ],
      };
    },
    async evaluate(rows, { by, ...others } = {}) {
      const table = tableOf(rows);
      const column = by === undefined ? undefined : findColumn(table, by, "group");
      const read = readLabelled(table, task, schema);
      const { features, targets, kept, warnings } = read;
      const found = await estimateFeatures(features, true);
      return {
        ...answers.score(found, targets),
        ...(column && { groups: scoreGroups(column, schema.gaps, read, found, answers) }),
        warnings: [
          ...unknownOptions(others, ["by"]),
          ...warnings,
          ...gapWarnings(features, gaps, (row) => kept[row]),
        ],
      };
    },
    async explain(rows, { seed = 0, ...others } = {}) {
      const errorOf = async (features: Table, targets: Float64Array): Promise<number> =>
        task.error(task.reduce((await estimateFeatures(features, false)).values, targets), targets);
      const found = await permutationImportance(readLabelled(tableOf(rows), task, schema), errorOf, seed);
      return { ...found, warnings: [...unknownOptions(others, ["seed"]), ...found.warnings] };
    },
    async drift(rows, { ignore = [], ...others } = {}) {
      const found = await driftOf(
        tableOf(rows),
        profiled(),
        task,
        (own) => estimateFeatures(own, true),
        ignore,
      );
      return { ...found, warnings: [...unknownOptions(others, ["ignore"]), ...found.warnings] };
    },
    async recalibrate(rows) {
      const recent = readLabelled(tableOf(rows), task, schema);
      const blend = async (features: Table): Promise<Estimate> =>
        finite(await predictor.estimateAsync(features, { spread: true }), features);
      const fresh = await recalibrate(contents, task, recent, blend);
      return { ...createModel(fresh.contents, predictor), warnings: fresh.warnings };
    },
  };
}

/** The rows that have a model's target, conformed to its schema. */
export function labelled(table: Chunk, model: Pick<Model, "target" | "classes" | "schema">): LabelledRows {
  return readLabelled(table, taskOf(model), model.schema);
}

function unknownOptions(others: object, known: readonly string[]): Warning[] {
  return Object.keys(others).map((option) => ({
    code: "unknown_option",
    message: `There is no option ${JSON.stringify(option)}, so it is ignored. It takes ${listNames(known)}.`,
    details: { option },
  }));
}

/** The last guard against a NaN in anyone's output. */
function finite(estimate: Estimate, { rows }: Table): Estimate {
  for (const values of [estimate.values, estimate.knots ?? new Float64Array()]) {
    let position = 0;
    while (position < values.length && Number.isFinite(values[position])) position++;
    if (position === values.length) continue;
    const row = 1 + Math.floor((position * rows) / values.length);
    const message = `The model gives no finite number for row ${row}. A network may have nearly diverged, and need lower rates; or an estimator cannot take such a row.`;
    throw new QuantabError(message, { code: "overflow", row });
  }
  return estimate;
}
