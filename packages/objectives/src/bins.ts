/** What the binning objectives share: Q equal bins over a support that is fitted to the training targets. */
import { type Option, quantileOfSorted } from "@quantab/core";
import { range, type Tensor } from "@quantab/tensor";

/** The outer edges of the bins, in scaled units. */
export interface Support {
  /** The first bin's lower edge. */
  readonly low: number;
  /** The last bin's upper edge. */
  readonly high: number;
}

export const binsOption = {
  type: "integer",
  default: 128,
  min: 2,
  max: 4096,
  description: "How many bins.",
  search: { kind: "uniform", low: 32, high: 1024, step: 32 },
} as const satisfies Option;

export const sigmaOption = {
  type: "number",
  default: 0.2,
  min: 0.001,
  max: 100,
  description: "The spread of the smoothed label, in standard deviations of the target.",
  search: { kind: "log", low: 0.01, high: 5 },
} as const satisfies Option;

/** Float32 cannot tell the bins of a narrower range apart. */
const LEAST_RANGE = 1e-3;

/**
 * The range between the quantiles at `trim` and 1 − `trim`, with as much again on each side. Where those two
 * all but coincide, the whole range serves; for a constant target, a range of 1.
 */
export function fitSupport(targets: Float64Array, trim = 0.005): Support {
  const sorted = targets.toSorted();
  const [low, high] = [trim, 1 - trim].map((level) => quantileOfSorted(sorted, level));
  if (high - low < LEAST_RANGE && trim > 0) return fitSupport(targets, 0);
  const margin = high - low < LEAST_RANGE ? 1 : high - low;
  return { low: low - margin, high: high + margin };
}

/** [Q + 1] */
export function edgesOf({ low, high }: Support, bins: number): Tensor {
  const width = (high - low) / bins;
  return range(bins + 1)
    .mul(width)
    .add(low);
}

/** The Q midpoints. */
export function centresOf({ low, high }: Support, bins: number): number[] {
  return Array.from({ length: bins }, (_, i) => low + ((high - low) * (i + 0.5)) / bins);
}
