/** Losses for counts and amounts, whose noise grows with their mean. The output is that mean's logarithm. */
import { defineObjective, deviation, mean, type ObjectiveMethods } from "@quantab/core";
import type { Tensor } from "@quantab/tensor";

/** A prediction is held within e to plus or minus this, times the mean target. */
const FURTHEST = 20;

/** The objective with this loss of z = ln μ and y, both [K, B] and in units of the mean target. */
function logLinked(power: number, loss: (z: Tensor, y: Tensor) => Tensor): ObjectiveMethods<number> {
  const logMean = (output: Tensor): Tensor => output.at(-1, 0).clamp(-FURTHEST, FURTHEST);
  return {
    outputs: 1,
    // The losses have no minimum for a negative target, so they then count from the lowest.
    scaling(targets) {
      const offset = targets.reduce((a, b) => Math.min(a, b), 0);
      return { offset, scale: mean(targets) - offset || 1 };
    },
    // A guess at a typical row's noise. Calibration sets the size, so it matters only beside other members.
    prepare: (targets) => deviation(targets) / 2,
    loss: ({ output, target }) => loss(logMean(output), target),
    predict: ({ output }) => logMean(output).exp(),
    distribution({ output, state }) {
      const z = logMean(output).expand(-1);
      const deviations = z
        .mul(power / 2)
        .exp()
        .mul(state);
      return { kind: "mixture", shares: z.mul(0).add(1), means: z.exp(), deviations };
    },
  };
}

/**
 * The Poisson negative log-likelihood, μ − y·ln μ, whose minimiser is the conditional mean.
 *
 * @example await fit(rows, { target: "visits", objective: poisson() });
 */
export const poisson = defineObjective({
  name: "poisson",
  description: "The Poisson deviance, for counts.",
  create: () => logLinked(1, (z, y) => z.exp().sub(y.mul(z))),
});

/** Tweedie's, for a variance that grows as μᵖ: μ²⁻ᵖ / (2 − p) − y·μ¹⁻ᵖ / (1 − p). Its minimiser is the mean too. */
export const tweedie = defineObjective({
  name: "tweedie",
  description: "The Tweedie deviance, for amounts that are often zero.",
  options: {
    power: {
      type: "number",
      default: 1.5,
      above: 1,
      below: 2,
      description: "The power of the mean by which the variance grows.",
      search: { kind: "uniform", low: 1.1, high: 1.9 },
    },
  },
  create: ({ power }) =>
    logLinked(power, (z, y) => {
      const term = (exponent: number): Tensor => z.mul(exponent).exp().div(exponent);
      return term(2 - power).sub(y.mul(term(1 - power)));
    }),
});
