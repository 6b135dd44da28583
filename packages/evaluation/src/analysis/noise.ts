/** A model's estimate of each row's noise against a reference (Rudenko et al., Section 5.3 and Figure 4). */
import { countBelow, quantileOfSorted, takeRows } from "@quantab/core";
import { checkValues, equalBins } from "./groups.js";

/** Rows of like reference variance. */
export interface NoiseBin {
  /** Their median reference. */
  readonly reference: number;
  /** The 10% quantile of their estimates. */
  readonly low: number;
  /** The median of their estimates. */
  readonly median: number;
  /** The 90% quantile of their estimates. */
  readonly high: number;
}

/** How well two sets of variances agree. It is plain JSON. */
export interface NoiseAgreement {
  /** Spearman's rank correlation: whether the order is right. Null if either set is constant. */
  readonly spearman: number | null;
  /** The median of estimate / reference: whether the scale is right. Null if no reference is positive. */
  readonly medianRatio: number | null;
  /** Equal bins, from the least reference to the greatest. */
  readonly bins: readonly NoiseBin[];
}

/** Compares two estimates of Var[y | x] for the same rows. */
export function compareNoise(estimate: Float64Array, reference: Float64Array): NoiseAgreement {
  checkValues("estimated variances", estimate, reference.length);
  checkValues("reference variances", reference, reference.length);
  const ratios = estimate.map((value, row) => value / reference[row]).filter(Number.isFinite);
  const bins = reference.length === 0 ? [] : equalBins(reference);
  return {
    spearman: cosine(centredRanks(estimate), centredRanks(reference)),
    medianRatio: ratios.length > 0 ? quantileOfSorted(ratios.sort(), 0.5) : null,
    bins: bins.map((rows) => {
      const sorted = takeRows(estimate, rows).sort();
      const [low, median, high] = [0.1, 0.5, 0.9].map((level) => quantileOfSorted(sorted, level));
      return { reference: quantileOfSorted(takeRows(reference, rows), 0.5), low, median, high };
    }),
  };
}

/**
 * The values below each, less those above: twice its distance from the mean rank, with ties at their average.
 */
function centredRanks(values: Float64Array): Float64Array {
  const rising = values.toSorted();
  const negated = values.map((value) => -value).sort();
  return values.map((value) => countBelow(rising, value) - countBelow(negated, -value));
}

function cosine(a: Float64Array, b: Float64Array): number | null {
  const dot = (x: Float64Array, y: Float64Array): number =>
    x.reduce((sum, value, i) => sum + value * y[i], 0);
  const lengths = Math.sqrt(dot(a, a) * dot(b, b));
  return lengths > 0 ? dot(a, b) / lengths : null;
}
