/** All that depends on whether the target holds numbers or classes. No other code asks which. */
import type { Estimate, Labelled, Task, Warning } from "@quantab/core";
import type { GuardOptions } from "@quantab/ensembles";
import type { TargetRules } from "@quantab/preprocessing/internal";
import type { Calibration } from "../calibration.js";
import type { ClassCalibration } from "../classes/calibration.js";
import type { Example, Scored } from "../scores.js";
import type { Aim } from "./aim.js";
import type { Measure, MetricName } from "./measures.js";

/** How estimates are judged. */
export interface Scoring {
  /**
   * The one number of each row that the error depends on: its prediction, or the probability of its own class. A blend's
   * is the blend of its members', so selection needs no more of an estimate, however many classes there are. Only a
   * metric of classes that the user chose keeps every probability.
   */
  reduce(values: Float64Array, targets: Float64Array): Float64Array;
  /** From reduced values. */
  error(reduced: Float64Array, targets: Float64Array, weights?: Float64Array): number;
}

/** What members should estimate, so that a metric of numbers is lowest. */
export interface Estimand {
  /** Where it is not the target's mean: the median, or the mean of what is learnt. */
  readonly readout?: "median" | "mean";
  /** If present, that of ln(y + logShift). */
  readonly logShift?: number;
  /** Whether errors count in proportion to the target, which makes a logarithm the better scale. */
  readonly isRelative?: boolean;
  /** Multiplies a row's weight. */
  readonly weightOf?: (target: number) => number;
  /** For a deviance: the power of the mean by which the variance grows. */
  readonly power?: number;
}

/** What a stored model needs of its task. A page that only serves takes in no more. */
export interface ServedTask extends Pick<TargetRules, "target" | "classes" | "readTargets">, Scoring {
  readonly name: Task;
  /** The error's key among the scores, its name in a sentence and as a heading, and what its baseline predicts. */
  readonly metric: {
    readonly id: MetricName;
    readonly key: Measure["key"];
    readonly name: string;
    readonly title: string;
    readonly baseline: string;
    /** The name of what networks stop on, if that may be another. */
    readonly curve?: string;
  };
  answers(stored: Calibrations): Answers;
}

/** A task, made once from the target. */
export interface LearningTask extends TargetRules, ServedTask {
  /** Absent under the RMSE, and for classes. */
  readonly estimand?: Estimand;
  /** Where `error` is too noisy to choose among epochs by: what stands in for it. */
  readonly steady?: Scoring["error"];
  /** A value that is off by a small d raises the error, or its steady stand-in, by (d / this)², as a share of itself. */
  tolerance(error: number, value: number): number;
  /** One row's values under that baseline. Every row of an estimate has as many. */
  baseline(train: Labelled): Float64Array;
  /** What every fold must hold its share of. */
  strata(targets: Float64Array): Float64Array | undefined;
  /** Each member's share, from its reduced values. */
  select(members: readonly Float64Array[], targets: Float64Array, options: GuardOptions): number[];
  /** Learns from estimates for held-out rows. */
  calibrate(heldOut: HeldOut, context: CalibrationContext): Calibrated;
  /** The doubt that a gap adds to a row, from the same rows' estimates with and without it. Without those, the most. */
  gapDoubt(train: Labelled, probed?: { readonly whole: Estimate; readonly blanked: Estimate }): number;
}

/** Rows that a model did not learn from. */
export interface HeldOut extends Pick<Labelled, "targets" | "weights"> {
  readonly estimate: Estimate;
}

export interface CalibrationContext {
  readonly train: Labelled;
  /** If the rows were predicted ahead in time: how many each period has, in their order. */
  readonly periods?: readonly number[];
  /** Whether no target is below zero. */
  readonly nonNegative: boolean;
  /** Whether they are meant to lie to one side of the targets, as under the MAPE. */
  readonly offCentre?: boolean;
  /** Whether the estimates must stand as they are, as under a published protocol. */
  readonly literal: boolean;
}

export interface Calibrated {
  readonly stored: Calibrations;
  /** What to store for the model's refit instead, from the two's estimates for the same rows. */
  forRefit(judged: Estimate, refitted: Estimate): Calibrations;
  /** The held-out rows' error after calibration, over that before. */
  readonly errorRatio: number;
  readonly warnings: Warning[];
  readonly examples: Example[];
}

/** The part of a model's description that calibration writes. */
export interface Calibrations {
  readonly calibration?: Calibration;
  readonly classCalibration?: ClassCalibration;
  /** Absent if it is the task's own. */
  readonly metric?: MetricName;
  readonly aim?: Aim;
}

/** A question that has been checked, with the warnings that it draws whatever the rows. */
export interface Question<Answer> {
  readonly warnings: Warning[];
  of(estimate: Estimate): Answer[];
}

/** What a calibrated model makes of an estimate. Asking for what the task does not have is a `UsageError`. */
export interface Answers {
  /** The ensemble's estimate as the user gets it. The others take what this gives. */
  refine(estimate: Estimate): Estimate;
  /** For each row: the predicted number, or the position of the predicted class. */
  points(estimate: Estimate): number[];
  /** What a prediction always holds beside them. */
  extras(estimate: Estimate): { labels?: string[]; probabilities?: number[][] };
  labels(): Question<string>;
  probabilities(): Question<number[]>;
  quantiles(levels: readonly number[]): Question<number[]>;
  sets(level: number): Question<string[]>;
  score(estimate: Estimate, targets: Float64Array): Scored;
}
