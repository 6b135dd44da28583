/** All that depends on whether the target holds numbers or classes. No other code asks which. */
import type { Estimate, Labelled, Task, Warning } from "@quantab/core";
import type { GuardOptions } from "@quantab/ensembles";
import type { TargetRules } from "@quantab/preprocessing/internal";
import type { Calibration } from "../calibration.js";
import type { ClassScores, Example, RegressionScores } from "../scores.js";

/** A task, made once from the target. */
export interface LearningTask extends TargetRules {
  readonly name: Task;
  /** The error's key among the scores, its name in a sentence and as a heading, and what its baseline predicts. */
  readonly metric: {
    readonly key: "rmse" | "logLoss";
    readonly name: string;
    readonly title: string;
    readonly baseline: string;
  };
  /** One row's values under that baseline. Every row of an estimate has as many. */
  baseline(train: Labelled): Float64Array;
  /** What every fold must hold its share of. */
  strata(targets: Float64Array): Float64Array | undefined;
  /**
   * The one number of each row that the error depends on: its prediction, or the probability of its own class. A blend's
   * is the blend of its members', so selection needs no more of an estimate, however many classes there are.
   */
  reduce(values: Float64Array, targets: Float64Array): Float64Array;
  /** From reduced values. */
  error(reduced: Float64Array, targets: Float64Array, weights?: Float64Array): number;
  /** Each member's share, from its reduced values. */
  select(members: readonly Float64Array[], targets: Float64Array, options: GuardOptions): number[];
  /** Learns from estimates for held-out rows. `nonNegative` says that no target is below zero. */
  calibrate(
    heldOut: { readonly estimate: Estimate; readonly targets: Float64Array },
    context: { readonly train: Labelled; readonly nonNegative: boolean },
  ): { stored: Calibrations; warnings: Warning[]; examples: Example[] };
  answers(stored: Calibrations): Answers;
}

/** The part of a model's description that calibration writes. */
export interface Calibrations {
  readonly calibration?: Calibration;
}

/** A question that has been checked, with the warnings that it draws whatever the rows. */
export interface Question<Answer> {
  readonly warnings: Warning[];
  of(estimate: Estimate): Answer[];
}

/** What a calibrated model makes of an estimate. Asking for what the task does not have is a `UsageError`. */
export interface Answers {
  /** For each row: the expected target, or the position of the likeliest class. */
  points(estimate: Estimate): number[];
  /** What a prediction always holds beside them. */
  extras(estimate: Estimate): { probabilities?: number[][] };
  quantiles(levels: readonly number[]): Question<number[]>;
  score(estimate: Estimate, targets: Float64Array): RegressionScores | ClassScores;
}
