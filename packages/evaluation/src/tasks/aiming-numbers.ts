/** A fit of numbers under a metric other than the RMSE. */
import { type Labelled, mean, quantileOfSorted } from "@quantab/core";
import { weightedMean } from "@quantab/core/internal";
import { type Aim, aimed, aimedEstimate } from "./aim.js";
import { isClearGain } from "./doubt.js";
import type { NUMBER_MEASURES } from "./measures.js";
import type { Estimand, HeldOut, LearningTask, Scoring } from "./task.js";

/** What each metric is lowest at. */
const ESTIMANDS: Record<keyof typeof NUMBER_MEASURES, Estimand> = {
  mae: { readout: "median" },
  mape: { readout: "median", isRelative: true, weightOf: (target) => 1 / Math.abs(target) },
  rmsle: { readout: "mean", isRelative: true, logShift: 1 },
  poisson: { power: 1 },
  tweedie: { power: 1.5 },
};

/** A deviance is infinite at a prediction of zero, so none is below this share of the mean target. */
const LEAST_SHARE = 1e-3;
/** A blend is moved only for a gain of this many standard errors. */
const CLEAR = 1.5;
/** With fewer held-out rows, a gain seems clear too often. */
const FEWEST_ROWS = 50;

export function aimNumbers(task: LearningTask, train: Labelled): LearningTask {
  const estimand = ESTIMANDS[task.metric.id as keyof typeof ESTIMANDS];
  const least = train.targets.reduce((a, b) => Math.min(a, b));
  const floor = estimand.power ? Math.max(LEAST_SHARE * mean(train.targets), least / 2) : 0;
  const plain: Aim = { factors: [1], offsets: [0], ...(least >= 0 && { floor }) };
  const error: Scoring["error"] = (values, targets, weights) =>
    task.error(aimed(values, plain), targets, weights);
  const smallest =
    (estimand.logShift ?? 0) + train.targets.reduce((a, b) => Math.min(a, Math.abs(b)), Infinity);
  return {
    ...{ ...task, estimand, error },
    // Absolute errors of Laplace's distribution curve as squared ones do.
    tolerance(own, value) {
      if (estimand.power) return Math.sqrt(own) * Math.max(value, floor) ** (estimand.power / 2);
      const unit = estimand.isRelative ? Math.max(Math.abs(value) + (estimand.logShift ?? 0), smallest) : 1;
      return task.tolerance(own * unit, value);
    },
    baseline: (rows) => Float64Array.of(bestConstant(rows, estimand)),
    calibrate(heldOut, context) {
      const { estimate, targets, weights } = heldOut;
      const start = context.nonNegative ? { ...plain, floor } : { ...plain, floor: undefined };
      // How far off the level of one period was says little of the next.
      const aim =
        context.periods || targets.length < FEWEST_ROWS ? start : fitAim(start, heldOut, task.error);
      const moved = aimedEstimate(estimate, aim);
      // In a period ahead, the middle of the errors is partly drift, which a refit will not have.
      const offCentre = !!estimand.weightOf && !context.periods;
      const calibrated = task.calibrate({ ...heldOut, estimate: moved }, { ...context, offCentre });
      const before = error(estimate.values, targets, weights);
      return {
        ...calibrated,
        stored: { ...calibrated.stored, aim },
        errorRatio: before > 0 ? task.error(moved.values, targets, weights) / before : 1,
        // Only a mean is meant to add up.
        warnings: estimand.readout ? [] : calibrated.warnings,
      };
    },
  };
}

function bestConstant({ targets, weights }: Labelled, { readout, logShift, weightOf }: Estimand): number {
  if (logShift) return Math.expm1(weightedMean(targets.map(Math.log1p), weights));
  if (!readout) return weightedMean(targets, weights);
  const own = targets.map((target, row) => (weights?.[row] ?? 1) * (weightOf?.(target) ?? 1));
  let left = own.reduce((a, b) => a + b) / 2;
  const order = Int32Array.from(targets.keys()).sort((a, b) => targets[a] - targets[b]);
  for (const row of order) {
    left -= own[row];
    if (left <= 0) return targets[row];
  }
  return targets[order[0]];
}

/**
 * The factor and offset with the lowest error, by a pattern search, if they clearly beat `start`. They bring a member
 * that can only estimate a mean, such as a foundation model, near to what the metric asks for.
 */
export function fitAim(start: Aim, heldOut: HeldOut, error: Scoring["error"]): Aim {
  const { estimate, targets } = heldOut;
  const errorOf = (aim: Aim, weights = heldOut.weights): number =>
    error(aimed(estimate.values, aim), targets, weights);
  const centre = quantileOfSorted(estimate.values.toSorted(), 0.5);
  const size = mean(targets.map((target, row) => Math.abs(target - estimate.values[row])));
  // Scaling about zero, shifting, and scaling about the typical prediction.
  const moves = [
    [1, 0],
    [0, size],
    [1, -centre],
  ].flatMap((move) => [move, move.map((part) => -part)]);
  let [best, lowest] = [start, errorOf(start)];
  for (let step = 0.25, tries = 0; step > 1e-3 && tries < 60; tries++) {
    const before = best;
    for (const [factor, offset] of moves) {
      const factors = [Math.max(0, best.factors[0] + step * factor)];
      const trial = { ...best, factors, offsets: [best.offsets[0] + step * offset] };
      const own = errorOf(trial);
      if (own < lowest) [best, lowest] = [trial, own];
    }
    if (best === before) step /= 2;
  }
  const gainUnder = (weights: Float64Array): number => errorOf(start, weights) - errorOf(best, weights);
  return isClearGain(gainUnder, heldOut, CLEAR) ? best : start;
}
