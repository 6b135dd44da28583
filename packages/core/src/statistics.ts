/** Statistics on the host, in float64, that plugins and preprocessing share. */
import { erfc } from "@quantab/tensor/internal";
import type { Scaling } from "./objective.js";

/** The arithmetic mean. */
export function mean(values: ArrayLike<number>): number {
  let total = 0;
  for (let i = 0; i < values.length; i++) total += values[i];
  if (Number.isFinite(total)) return total / values.length;
  // The sum of values near 1e308 overflows, though their mean does not.
  return Array.from(values).reduce((sum, value) => sum + value / values.length, 0);
}

/** A power of two to divide the values by, so that their squares neither overflow nor vanish. For usual ones it is 1. */
export function unitOf(values: ArrayLike<number>): number {
  let largest = 0;
  for (let i = 0; i < values.length; i++) if (Math.abs(values[i]) > largest) largest = Math.abs(values[i]);
  const power = Math.floor(Math.log2(largest));
  return Math.abs(power) > 300 && Number.isFinite(power) ? 2 ** Math.min(power, 1023) : 1;
}

/** The standard deviation: the population's, or with `correction` 1 the sample's. */
export function deviation(values: ArrayLike<number>, correction = 0): number {
  const [centre, unit] = [mean(values), unitOf(values)];
  let total = 0;
  for (let i = 0; i < values.length; i++) total += ((values[i] - centre) / unit) ** 2;
  return unit * Math.sqrt(total / (values.length - correction));
}

/** The mean and the population standard deviation; a scale of 1 for constant values. */
export function standardScaling(values: ArrayLike<number>): Scaling {
  return { offset: mean(values), scale: deviation(values) || 1 };
}

/** Interpolates linearly between the order statistics around position level · (n − 1). */
export function quantileOfSorted(sorted: ArrayLike<number>, level: number): number {
  const position = level * (sorted.length - 1);
  const below = Math.floor(position);
  const share = position - below;
  return share === 0 ? sorted[below] : sorted[below] + share * (sorted[below + 1] - sorted[below]);
}

/** How many of the sorted values are less than `value`. */
export function countBelow(sorted: ArrayLike<number>, value: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Φ(x), the standard normal distribution function. */
export function normalProbability(x: number): number {
  return erfc(-x * Math.SQRT1_2) / 2;
}

/** Φ⁻¹(p), the standard normal quantile function. */
export function normalQuantile(p: number): number {
  if (p > 0.5) return -normalQuantile(1 - p);
  if (p === 0.5) return 0;
  if (p === 0) return -Infinity;
  // Abramowitz and Stegun's 26.2.22 is within 3e-3, and each of Halley's steps triples the correct digits.
  const t = Math.sqrt(-2 * Math.log(p));
  let x = (2.30753 + 0.27061 * t) / (1 + t * (0.99229 + 0.04481 * t)) - t;
  for (let step = 0; step < 2; step++) {
    const newton = (normalProbability(x) - p) * Math.sqrt(2 * Math.PI) * Math.exp((x * x) / 2);
    x -= newton / (1 + (x * newton) / 2);
  }
  return x;
}

/** The mean under `weights`, if there are any. */
export function weightedMean(values: Float64Array, weights?: Float64Array): number {
  if (!weights) return mean(values);
  const unit = mean(weights);
  return mean(values.map((value, row) => value * (weights[row] / unit)));
}
