/** Gradient-aligned regression: a loss on the whole batch, which also compares its rows pair by pair. */
import { defineObjective, type ObjectiveMethods, type Options } from "@quantab/core";
import { logSumExp, stack, type Tensor } from "@quantab/tensor";

const EPSILON = 1e-7;

const options = {
  alpha: {
    type: "number",
    default: 1,
    min: 0.001,
    description: "Small values follow the largest of the three terms; large ones, their geometric mean.",
    search: { kind: "log", low: 0.01, high: 100 },
  },
} as const satisfies Options;

function gradientAligned(alpha: number, penalty: (error: Tensor) => Tensor): ObjectiveMethods<null> {
  return {
    outputs: 1,
    predict: ({ output }) => output.at(-1, 0),
    loss({ output, target, weight }) {
      const rows = target.length(-1);
      const prediction = output.at(-1, 0);
      const error = prediction.sub(target);
      if (rows === 1) return penalty(error).mul(weight).at(-1, 0);

      const shares = weight.div(weight.sum(-1, true).maximum(EPSILON));
      const mean = (values: Tensor): Tensor => values.mul(shares).sum(-1, true); // [K, 1]
      const variance = (values: Tensor): Tensor => mean(values.sub(mean(values)).square());
      const standardise = (values: Tensor): Tensor => {
        const unbiased = variance(values).mul(rows / (rows - 1));
        return values.sub(mean(values)).div(unbiased.maximum(EPSILON ** 2).sqrt());
      };
      const misalignment = mean(standardise(prediction).sub(standardise(target)).square());
      const terms = stack([mean(penalty(error)), variance(error).mul(0.5), misalignment.mul(0.5)], -1);
      const logTerms = terms.at(1, 0).add(EPSILON).log(); // [K, 3]
      return logSumExp(logTerms.div(alpha)).sub(Math.log(3)).mul(alpha);
    },
  };
}

/**
 * Gradient-aligned regression (Zhu et al., 2025) on the absolute error. Over a batch with errors δ, and with u
 * and v the predictions and targets standardised within it,
 *
 *     L = α·ln mean_k T_k^(1/α),   T₁ = mean |δ|,   T₂ = var(δ)/2,   T₃ = mean (u − v)²/2
 *
 * Every mean follows the row weights. A batch of one row has no pairs, and is charged T₁ alone; the paper's
 * code gives NaN there.
 */
export const garMae = defineObjective({
  name: "gar-mae",
  description: "The absolute error, joined with two pairwise losses over the batch.",
  options,
  create: ({ alpha }) => gradientAligned(alpha, (error) => error.abs()),
});

/** {@link garMae} with T₁ = mean δ². */
export const garMse = defineObjective({
  name: "gar-mse",
  description: "The squared error, joined with two pairwise losses over the batch.",
  options,
  create: ({ alpha }) => gradientAligned(alpha, (error) => error.square()),
});
