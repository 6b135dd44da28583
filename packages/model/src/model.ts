/** What a fitted model offers: rows in, numbers out. */
import type { Table, Task, Warning } from "@quantab/core";
import type { Aim, ClassCalibration, MetricName, Scored } from "@quantab/evaluation";
import type { Calibration } from "@quantab/evaluation/calibration";
import type { Schema } from "@quantab/preprocessing";
import type { ContributionOptions, Contributions } from "./contributions.js";
import type { Drift } from "./drift.js";
import type { GroupScores } from "./groups.js";
import type { Explanation } from "./importance.js";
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

/** Options with any other key are held to the plain type, which refuses that key in a literal and nowhere else. */
type Known<Asked> = keyof Asked extends keyof PredictOptions ? Asked : PredictOptions;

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
    options: Known<Asked>,
  ): Promise<Prediction<Label> & Answered<Asked, Label>>;
  // With two signatures of the same type parameter, a wrapper that returns a plain `Prediction` implements both.
  /** The same, with options that may be absent. */
  predictAsync<Asked extends PredictOptions>(
    rows: Rows<Input>,
    options?: Known<Asked>,
  ): Promise<Prediction<Label>>;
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
