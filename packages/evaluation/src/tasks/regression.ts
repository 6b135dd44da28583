/** The task of predicting a number. */
import { deviation, type Estimate, mean, UsageError, type Warning } from "@quantab/core";
import { weightedMean } from "@quantab/core/internal";
import { guardedGreedy } from "@quantab/ensembles";
import { findWild, rankDistance, readNumericTargets } from "@quantab/preprocessing/internal";
import {
  type Calibration,
  calibrate,
  calibratedQuantiles,
  resized,
  unsupportedLevels,
} from "../calibration.js";
import { coverage, crps, intervalScore, mae, r2, rmse } from "../metrics.js";
import type { RegressionScores } from "../scores.js";
import { aimedEstimate } from "./aim.js";
import type { LearningTask, Scoring, ServedTask } from "./task.js";

const CRPS_LEVELS = 50;
/** Rows whose quantiles are held at once. */
const BLOCK = 10_000;
/** The move that a gap causes is measured on few rows, and its tails need not be normal. */
const GAP_MARGIN = 1.1;

export const NUMBER_SCORING: Scoring = { reduce: (values) => values, error: rmse };

export function servedNumbers(target: string): ServedTask {
  return {
    name: "regression",
    target,
    metric: { id: "rmse", key: "rmse", name: "RMSE", title: "RMSE", baseline: "the mean" },
    readTargets: readNumericTargets,
    ...NUMBER_SCORING,
    answers({ calibration, aim }) {
      const refuse = (what: string) => (): never => {
        const message = `This model predicts numbers, so it has no ${what}. For classes, fit it with --task classification.`;
        throw new UsageError(message, { code: "no_classes" });
      };
      const calibrated = (): Calibration => {
        if (calibration) return calibration;
        throw new UsageError("This model is not calibrated, so it has no quantiles.", {
          code: "no_quantiles",
        });
      };
      return {
        refine: (estimate) => aimedEstimate(estimate, aim),
        points({ values }) {
          const points: number[] = [];
          for (let row = 0; row < values.length; row++) points.push(values[row]);
          return points;
        },
        extras: () => ({}),
        labels: refuse("labels"),
        probabilities: refuse("probabilities"),
        sets: refuse("sets"),
        quantiles(levels) {
          if (
            !Array.isArray(levels) ||
            !levels.every((level) => typeof level === "number" && level > 0 && level < 1)
          ) {
            const message = `Quantile levels are a list of numbers strictly between 0 and 1, such as 0.05 and 0.95, not ${levels}.`;
            throw new UsageError(message, { code: "bad_level" });
          }
          return {
            warnings: unsupportedLevels(calibrated(), levels),
            of: (estimate) => calibratedQuantiles(calibrated(), estimate, levels),
          };
        },
        score: (estimate, targets) => ({ scores: score(estimate, targets, calibrated()) }),
      };
    },
  };
}

export function regression(target: string): LearningTask {
  return {
    ...servedNumbers(target),
    findWild,
    distanceAmong: rankDistance,
    baseline: ({ targets, weights }) => Float64Array.of(weightedMean(targets, weights)),
    strata: () => undefined,
    tolerance: (error) => Math.SQRT2 * error,
    select: guardedGreedy,
    calibrate({ estimate, targets }, { train, nonNegative, periods, offCentre }) {
      const calibration = calibrate(estimate, targets, nonNegative, periods, offCentre);
      const first = { ...estimate, values: estimate.values.subarray(0, 3) };
      const examples = calibratedQuantiles(calibration, first, [0.05, 0.95]).map(([low, high], row) => ({
        ...{ target: targets[row], prediction: first.values[row], low, high },
      }));
      return {
        stored: { calibration },
        forRefit: (judged, refitted) => ({ calibration: resized(calibration, judged, refitted) }),
        errorRatio: 1,
        examples,
        warnings: biasWarnings(target, estimate.values, targets, train.targets),
      };
    },
    gapDoubt(train, probed) {
      if (!probed) return deviation(train.targets);
      const { whole, blanked } = probed;
      // A column may tell the noise and not the mean, which only the quantiles show.
      const ofKnots = whole.knots && blanked.knots ? rmse(blanked.knots, whole.knots) : 0;
      return GAP_MARGIN * Math.max(rmse(blanked.values, whole.values), ofKnots);
    },
  };
}

function score(estimate: Estimate, targets: Float64Array, calibration: Calibration): RegressionScores {
  const { values, knots, gapDoubt } = estimate;
  const rows = targets.length;
  const levels = Array.from({ length: CRPS_LEVELS }, (_, j) => (j + 0.5) / CRPS_LEVELS);
  let total = 0;
  for (let start = 0; start < rows; start += BLOCK) {
    const block = {
      values: values.subarray(start, start + BLOCK),
      knots: knots?.subarray((start * knots.length) / rows),
      gapDoubt: gapDoubt?.subarray(start),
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
    bias: mean(targets.map((target, row) => values[row] - target)),
  };
}

/** Where the target piles up near zero, the sum of predictions can be far off while each looks plausible. */
function biasWarnings(
  column: string,
  predictions: Float64Array,
  targets: Float64Array,
  learnt: Float64Array,
): Warning[] {
  const [predicted, spread] = [mean(predictions), deviation(learnt)];
  const isOff = (actual: number, error: number): boolean =>
    Math.abs(predicted - actual) > Math.max(0.1 * Math.abs(actual), 2 * error);
  const errors = predictions.map((value, row) => value - targets[row]);
  // The mean of the held-out targets may be too noisy to show it, and that of all rows may be of other times.
  const biased =
    isOff(mean(targets), deviation(errors) / Math.sqrt(targets.length)) ||
    isOff(
      mean(learnt),
      spread / Math.sqrt(learnt.length) + deviation(predictions) / Math.sqrt(targets.length),
    );
  const skewed = learnt.every((value) => value >= 0) && mean(learnt) < spread;
  if (!biased || !skewed) return [];
  const message =
    `On the held-out rows the mean prediction is ${predicted.toPrecision(3)}, where the mean of ${JSON.stringify(column)} is ` +
    `${mean(targets).toPrecision(3)} there and ${mean(learnt).toPrecision(3)} in training. Sums of predictions will be off.`;
  return [{ code: "biased_mean", message, column, details: { columns: [column] } }];
}
