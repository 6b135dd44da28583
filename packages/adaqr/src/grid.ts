/** The levels at which AdaQR predicts, and what can be read from the quantiles at them. */
import { mean, normalQuantile, type Option } from "@quantab/core";
import type { Tensor } from "@quantab/tensor";

export const quantilesOption = {
  type: "integer",
  default: 128,
  min: 2,
  max: 4096,
  description: "How many levels.",
  search: { kind: "uniform", low: 32, high: 1024, step: 32 },
} as const satisfies Option;

export interface Grid {
  /** τ, evenly from 0.001 to 0.999. */
  readonly levels: readonly number[];
  /** Z², the mean of Φ⁻¹(τ)²: the variance of a standard normal's quantiles on this grid. */
  readonly unitVariance: number;
}

export function createGrid(count: number): Grid {
  const levels = Array.from({ length: count }, (_, i) => 0.001 + (0.998 * i) / (count - 1));
  return { levels, unitVariance: mean(levels.map((level) => normalQuantile(level) ** 2)) };
}

/** [K, B, Q] → [K, B, 1], the variance of the Gaussian whose quantiles are as widely spread. It is never 0. */
export function impliedVariance(quantiles: Tensor, grid: Grid): Tensor {
  const centred = quantiles.sub(quantiles.mean(-1, true));
  return centred.square().mean(-1, true).add(1e-12).div(grid.unitVariance);
}

/** The quantiles, with their distances from their mean multiplied by `factor`. */
export function narrow(quantiles: Tensor, factor: number | Tensor): Tensor {
  const centre = quantiles.mean(-1, true);
  return quantiles.sub(centre).mul(factor).add(centre);
}
