import { defineObjective } from "@quantab/core";

/**
 * The pinball loss (Koenker and Bassett, 1978) at Q even levels τ from 0.001 to 0.999.
 *
 *     ℓ(q, y) = Σ_i (q_i − y)·(1[q_i > y] − τ_i)
 *
 * The paper's text averages over the levels. Its code sums, and so do we: the tuned rates and the gradient
 * clipping depend on it. The outputs are free to cross, and the prediction is their mean.
 *
 * @example await fit(rows, { target: "price", objective: quantile({ quantiles: 64 }) });
 */
export const quantile = defineObjective({
  name: "quantile",
  description: "The pinball loss on an even grid of levels.",
  options: {
    quantiles: {
      type: "integer",
      default: 128,
      min: 2,
      max: 4096,
      description: "How many levels.",
      search: { kind: "uniform", low: 32, high: 1024, step: 32 },
    },
  },
  create({ quantiles }) {
    const levels = Array.from({ length: quantiles }, (_, i) => 0.001 + (0.998 * i) / (quantiles - 1));
    return {
      outputs: quantiles,
      loss({ output, target }) {
        const error = output.sub(target.expand(-1)); // [K, B, Q]
        return error.mul(error.greater(0).sub(levels)).sum(-1);
      },
      predict: ({ output }) => output.mean(-1),
      distribution: ({ output }) => ({ kind: "quantiles", levels, values: output }),
    };
  },
});
