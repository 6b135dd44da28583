/**
 * Makes a trained network's mean prediction agree with the mean target, since people add predictions up.
 *
 * The paper's point prediction is the plain mean of quantiles at even levels from 0.001 to 0.999. Of 32 levels, that
 * gives the outermost a thirty-second of the weight, where it stands for a few thousandths of the probability. On a
 * symmetric target the two ends cancel. On a skewed one they do not, and no other weights would mend it: if one row
 * in a hundred has a claim, the whole mean lies between the last two levels. So the bias is measured, and removed.
 */
import { createGenerator, deviation, type Inputs, selectInputs, takeRows } from "@quantab/core";
import { type Correction, weightedMean } from "@quantab/core/internal";
import type { Examples } from "./setup.js";

/** The mean prediction is measured on at most this many of the training rows. */
const MOST_ROWS = 8192;
/** A target whose mean lies within this many deviations of an extreme piles up there. */
const PILED = 1.25;

/** A shift or, where the target piles up at one end, a scaling about that end, so that rows there stay in place. */
export async function findCorrection(
  { inputs, targets, weights }: Examples,
  predict: (inputs: Inputs) => Promise<Float64Array>,
  seed: number | string,
): Promise<Correction> {
  const rows = createGenerator(seed)
    .fork("correction")
    .permutation(inputs.rows)
    .subarray(0, MOST_ROWS)
    .sort();
  const [centre, scale] = [weightedMean(targets, weights), deviation(targets) || 1];
  const own = weights && takeRows(weights, rows);
  const predicted = (await predict(selectInputs(inputs, rows))).map((value) => (value - centre) / scale);
  const actual = takeRows(targets, rows).map((target) => (target - centre) / scale);
  // The sample's own targets show how far it strays from the whole, and serve as a control variate.
  const [meanPredicted, meanActual] = [weightedMean(predicted, own), weightedMean(actual, own)];
  const products = predicted.map((value, row) => (value - meanPredicted) * (actual[row] - meanActual));
  const slope = Math.min(Math.max(weightedMean(products, own), 0), 1);
  const bias = scale * (meanPredicted - slope * meanActual);
  if (!Number.isFinite(bias)) return { factor: 1, offset: 0 };

  const ends = [Math.min, Math.max].map((pick) => targets.reduce((a, b) => pick(a, b)));
  const end = ends[Number(ends[1] - centre < centre - ends[0])];
  const factor = (centre - end) / (centre + bias - end);
  const scales = Math.abs(centre - end) < PILED * scale && factor > 0 && factor < 2;
  return scales ? { factor, offset: end * (1 - factor) } : { factor: 1, offset: -bias };
}
