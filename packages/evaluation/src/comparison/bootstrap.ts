import { type Generator, quantileOfSorted } from "@quantab/core";

/** The ends of a 95% interval. */
export type Interval = readonly [low: number, high: number];

/** How many times each of `count` items turns up in as many draws with replacement. */
export function drawCounts(count: number, generator: Generator): Int32Array {
  const counts = new Int32Array(count);
  for (let draw = 0; draw < count; draw++) counts[generator.integer(count)]++;
  return counts;
}

/** The 2.5% and 97.5% quantiles of a statistic's resampled values. */
export function percentileInterval(values: ArrayLike<number>): Interval {
  const sorted = Float64Array.from(values).sort();
  return [quantileOfSorted(sorted, 0.025), quantileOfSorted(sorted, 0.975)];
}
