/**
 * One fit, followed epoch by epoch (Rudenko et al., arXiv:2610.13909, Section 4). The paper keeps a
 * checkpoint for every epoch; sums of squared errors answer the same questions, so nothing else is kept.
 */
import { type Generator, mean, takeRows, UsageError } from "@quantab/core";
import { checkValues, cutAtQuantiles, equalBins, sumByGroup } from "./groups.js";

/** Rows that the model does not learn from. */
export interface ObservedRows {
  /** What is predicted. */
  readonly targets: Float64Array;
  /** Each row's noise, true or estimated. Only the order matters. */
  readonly uncertainty: Float64Array;
}

/** What comes of letting each cohort stop at its own best validation epoch. */
export interface Stopping {
  /** Each cohort's epoch, counted from 1, from the least uncertain cohort to the most. */
  readonly epochs: readonly number[];
  /** The RMSE over all test rows, each predicted at its cohort's epoch. */
  readonly error: number;
}

/** One curve of an uncertainty plot. */
export interface UncertaintyCurve {
  /** Epochs after the best one; negative for those before. */
  readonly offset: number;
  /** In equal bins of rising uncertainty, the mean squared test error minus the best epoch's. */
  readonly changes: readonly number[];
}

/** What one fit showed. It is plain JSON. */
export interface Trajectory {
  /** Ordinary early stopping: one cohort of all rows. */
  readonly global: Stopping;
  /** For each number of cohorts: those by uncertainty, and random ones of the same sizes. */
  readonly cohorts: readonly { readonly uncertainty: Stopping; readonly random: Stopping }[];
  /** For the epochs 1, 2, 4, 8 and 16 before and after the best, where the fit has them. */
  readonly curves: readonly UncertaintyCurve[];
}

/** Takes a fit's predictions as it trains. */
export interface TrajectoryRecorder {
  /** Call it after each epoch, with that epoch's predictions. */
  record(predictions: { readonly validation: Float64Array; readonly test: Float64Array }): void;
  /** What the epochs so far show. */
  trajectory(): Trajectory;
}

/** What to follow. */
export interface TrajectoryOptions {
  /** They place the cohorts' thresholds and choose the epochs. */
  readonly validation: ObservedRows;
  /** They are only scored. */
  readonly test: ObservedRows;
  /** The numbers of cohorts to try. The paper's are 5 and 10. */
  readonly cohorts: readonly number[];
  /** Draws the random cohorts. */
  readonly generator: Generator;
}

/** Something for the validation rows, and the same for the test rows. */
type Parts<Value> = { readonly validation: Value; readonly test: Value };

const OFFSETS = [-16, -8, -4, -2, -1, 1, 2, 4, 8, 16];

/** Starts to follow a fit. */
export function recordTrajectory({
  validation,
  test,
  cohorts,
  generator,
}: TrajectoryOptions): TrajectoryRecorder {
  for (const [part, { targets, uncertainty }] of Object.entries({ validation, test })) {
    if (targets.length === 0) throw new UsageError(`The analysis needs ${part} rows.`, { code: "no_rows" });
    checkValues(`${part} targets`, targets, targets.length);
    checkValues(`${part} uncertainties`, uncertainty, targets.length);
  }
  const assign = (count: number): Parts<Int32Array> => {
    if (!Number.isInteger(count) || count < 1 || count > validation.targets.length) {
      throw new UsageError(
        `The number of cohorts must be a whole number from 1 to the ` +
          `${validation.targets.length} validation rows, not ${count}.`,
        { code: "bad_option", option: "cohorts" },
      );
    }
    const cut = cutAtQuantiles(validation.uncertainty, count);
    return { validation: cut(validation.uncertainty), test: cut(test.uncertainty) };
  };
  const shuffle = (groups: Int32Array): Int32Array => takeRows(groups, generator.permutation(groups.length));
  const global = new CohortStopper(assign(1), 1);
  const pairs = cohorts.map((count) => {
    const groups = assign(count);
    const shuffled = { validation: shuffle(groups.validation), test: shuffle(groups.test) };
    return { uncertainty: new CohortStopper(groups, count), random: new CohortStopper(shuffled, count) };
  });
  const stoppers = [global, ...pairs.flatMap((pair) => [pair.uncertainty, pair.random])];
  const bins = equalBins(test.uncertainty);
  const errorByUncertainty: number[][] = []; // [epochs][bins]

  return {
    record(predictions) {
      const errors = {
        validation: squaredErrors("validation", predictions.validation, validation.targets),
        test: squaredErrors("test", predictions.test, test.targets),
      };
      for (const stopper of stoppers) stopper.record(errors);
      errorByUncertainty.push(bins.map((rows) => mean(takeRows(errors.test, rows))));
    },
    trajectory() {
      if (errorByUncertainty.length === 0) {
        throw new UsageError("Record an epoch before asking for the trajectory.", { code: "no_epochs" });
      }
      const overall = global.stop(1);
      const [bestEpoch] = overall.epochs;
      const best = errorByUncertainty[bestEpoch - 1];
      return {
        global: overall,
        cohorts: pairs.map((pair) => ({
          uncertainty: pair.uncertainty.stop(bestEpoch),
          random: pair.random.stop(bestEpoch),
        })),
        curves: OFFSETS.filter((offset) => bestEpoch - 1 + offset in errorByUncertainty).map((offset) => ({
          offset,
          changes: errorByUncertainty[bestEpoch - 1 + offset].map((error, bin) => error - best[bin]),
        })),
      };
    },
  };
}

function squaredErrors(part: string, predictions: Float64Array, targets: Float64Array): Float64Array {
  checkValues(`${part} predictions`, predictions, targets.length);
  return targets.map((target, row) => (predictions[row] - target) ** 2);
}

/** Early stopping for each cohort of one grouping. */
class CohortStopper {
  readonly #groups: Parts<Int32Array>;
  readonly #count: number;
  /** For each epoch, the sum of each cohort's squared errors. */
  readonly #history: Parts<Float64Array>[] = [];

  constructor(groups: Parts<Int32Array>, count: number) {
    this.#groups = groups;
    this.#count = count;
  }

  record(errors: Parts<Float64Array>): void {
    this.#history.push({
      validation: sumByGroup(errors.validation, this.#groups.validation, this.#count),
      test: sumByGroup(errors.test, this.#groups.test, this.#count),
    });
  }

  /** Equal uncertainties can leave a cohort with no validation row; it stops at the epoch `otherwise`. */
  stop(otherwise: number): Stopping {
    const epochs = Array.from({ length: this.#count }, (_, cohort) => {
      if (!this.#groups.validation.includes(cohort)) return otherwise;
      const errors = this.#history.map((sums) => sums.validation[cohort]);
      return 1 + errors.indexOf(errors.reduce((least, error) => Math.min(least, error)));
    });
    const total = epochs.reduce((sum, epoch, cohort) => sum + this.#history[epoch - 1].test[cohort], 0);
    return { epochs, error: Math.sqrt(total / this.#groups.test.length) };
  }
}
