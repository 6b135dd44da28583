/** What a page is told of a model's answers. */
import type { OperatingPoint } from "@quantab/evaluation";

/** A share that the model claims, and the share that the rows bear out. */
export interface CalibrationPoint {
  /** An interval's level, or the mean probability of the likeliest class in a bin of rows. */
  readonly claimed: number;
  /** The share of targets within that interval, or of those rows whose class it is. */
  readonly observed: number;
  /** How many rows that share is of. */
  readonly rows: number;
}

/** A number for each row. */
export interface NumericPredictions {
  /** Tells it from {@link ClassPredictions}. */
  readonly task: "regression";
  /** The targets. */
  readonly actual: ArrayLike<number>;
  /** The model's answers. */
  readonly predicted: ArrayLike<number>;
  /** For intervals of several levels. */
  readonly calibration: readonly CalibrationPoint[];
}

/** A class for each row. */
export interface ClassPredictions {
  /** Tells it from {@link NumericPredictions}. */
  readonly task: "classification";
  /** The classes' names. */
  readonly classes: readonly string[];
  /** The number of rows of each actual class, by the class that the model gave them. */
  readonly confusion: readonly (readonly number[])[];
  /** For bins of rising confidence. */
  readonly calibration: readonly CalibrationPoint[];
  /** For each class, its ROC and precision-recall curves as its threshold falls; empty where it has none. */
  readonly curves?: readonly (readonly OperatingPoint[])[];
}
