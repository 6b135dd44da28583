/** The paired error change of Ning et al. (arXiv:2610.12005). Axes: D datasets, S splits, M methods. */
import { type Generator, mean } from "@quantab/core";
import { drawCounts, type Interval, percentileInterval } from "./bootstrap.js";

/** A method's error against the baseline's, cell by cell. */
export interface PairedChange {
  /**
   * 100 · (exp(r̄) − 1), where r̄ is the mean over datasets of their mean ln(error / baseline's). Negative is
   * better.
   */
  readonly changePercent: number;
  /** From 10,000 resamples of the datasets. */
  readonly changeInterval: Interval;
  /** The datasets on which the mean log ratio is negative, by however little. */
  readonly improved: number;
}

const ROUNDS = 10_000;

/** A smaller error counts as this one, so that every ratio is finite. */
export const SMALLEST_ERROR = 1e-12;

/** One change for each method, from errors [D][S][M]. All methods share the resamples. */
export function pairedChanges(
  errors: readonly number[][][],
  baseline: number,
  generator: Generator,
): PairedChange[] {
  const logOf = (error: number): number => Math.log(Math.max(error, SMALLEST_ERROR));
  const ratios = errors[0][0].map((_, method) =>
    Float64Array.from(errors, (splits) =>
      mean(splits.map((cell) => logOf(cell[method]) - logOf(cell[baseline]))),
    ),
  ); // [M][D]
  const resampled = ratios.map(() => new Float64Array(ROUNDS));
  for (let round = 0; round < ROUNDS; round++) {
    const counts = drawCounts(errors.length, generator);
    for (let method = 0; method < ratios.length; method++) {
      const ratio = ratios[method];
      let total = 0;
      for (let dataset = 0; dataset < counts.length; dataset++) total += counts[dataset] * ratio[dataset];
      resampled[method][round] = total / counts.length;
    }
  }
  const toPercent = (ratio: number): number => 100 * Math.expm1(ratio);
  return ratios.map((ratio, method) => {
    const [low, high] = percentileInterval(resampled[method]);
    return {
      changePercent: toPercent(mean(ratio)),
      changeInterval: [toPercent(low), toPercent(high)],
      improved: ratio.filter((value) => value < 0).length,
    };
  });
}
