/**
 * Negative log-likelihoods of Gaussians, without the constant ½·ln 2π. The head gives scales as logarithms.
 *
 * The paper's code leaves them unbounded. We hold a deviation within e^±15 of the target's, which no healthy
 * run nears, so that a constant target cannot overflow.
 */
import { defineObjective, type ObjectiveMethods } from "@quantab/core";
import { full, logSoftmax, logSumExp, softmax, type Tensor } from "@quantab/tensor";

const LOG_DEVIATION_LIMIT = 15;

function bounded(logDeviation: Tensor): Tensor {
  return logDeviation.clamp(-LOG_DEVIATION_LIMIT, LOG_DEVIATION_LIMIT);
}

/** ln σ + (y − μ)² / 2σ² */
function surprise(target: Tensor, mean: Tensor, logDeviation: Tensor): Tensor {
  const standardised = target.sub(mean).mul(logDeviation.neg().exp());
  return standardised.square().mul(0.5).add(logDeviation);
}

/** ln σ, [K, B], from a head that holds the mean and then ln σ². */
function logDeviationOf(output: Tensor): Tensor {
  return bounded(output.at(-1, 1).mul(0.5));
}

const gaussian: ObjectiveMethods<null> = {
  outputs: 2,
  loss: ({ output, target }) => surprise(target, output.at(-1, 0), logDeviationOf(output)),
  predict: ({ output }) => output.at(-1, 0),
  distribution({ output }) {
    const means = output.slice(-1, 0, 1);
    const deviations = logDeviationOf(output).exp().expand(-1);
    return { kind: "mixture", shares: full(means.shape, 1), means, deviations };
  },
  noiseVariance: ({ output }) => logDeviationOf(output).mul(2).exp(),
};

/** One Gaussian, given by its mean μ and its log-variance v: ℓ = v/2 + (μ − y)²·e⁻ᵛ/2. */
export const nll = defineObjective({
  name: "nll",
  description: "The negative log-likelihood of a Gaussian.",
  create: () => gaussian,
});

/**
 * {@link nll} with each row weighted by σ^2β, held constant (Seitzer et al., 2022), so that noisy rows are not
 * neglected. The paper's code, unlike its text, scales these weights to sum to 1 in each batch; so do we.
 */
export const betaNll = defineObjective({
  name: "beta-nll",
  description: "A Gaussian's negative log-likelihood, with more weight on noisy rows.",
  options: {
    beta: {
      type: "number",
      default: 0.5,
      min: 0,
      max: 1,
      description: "0 is the plain likelihood; at 1 the mean learns as it does from the squared error.",
      search: { kind: "uniform", low: 0, high: 1 },
    },
  },
  create: ({ beta }): ObjectiveMethods<null> => ({
    ...gaussian,
    loss(context) {
      const shares = softmax(logDeviationOf(context.output).mul(2 * beta)).stopGradient(); // over the rows
      return gaussian.loss(context).mul(shares).mul(context.weight).sum(-1);
    },
  }),
});

/**
 * A mixture density network (Bishop, 1994). The head holds three blocks: the logits of the shares π, the means
 * μ and the log-deviations. ℓ = −ln Σ π·N(y; μ, σ²), and the prediction is Σ π·μ.
 */
export const mdn = defineObjective({
  name: "mdn",
  description: "The negative log-likelihood of a mixture of Gaussians.",
  options: {
    components: {
      type: "integer",
      default: 8,
      min: 1,
      max: 1024,
      description: "How many Gaussians.",
      search: { kind: "uniform", low: 2, high: 64, step: 1 },
    },
  },
  create({ components }) {
    const read = (output: Tensor): Record<"logits" | "means" | "logDeviations", Tensor> => ({
      logits: output.slice(-1, 0, components),
      means: output.slice(-1, components, 2 * components),
      logDeviations: bounded(output.slice(-1, 2 * components)),
    });
    return {
      outputs: 3 * components,
      loss({ output, target }) {
        const { logits, means, logDeviations } = read(output);
        return logSumExp(logSoftmax(logits).sub(surprise(target.expand(-1), means, logDeviations))).neg();
      },
      predict({ output }) {
        const { logits, means } = read(output);
        return softmax(logits).mul(means).sum(-1);
      },
      distribution({ output }) {
        const { logits, means, logDeviations } = read(output);
        return { kind: "mixture", shares: softmax(logits), means, deviations: logDeviations.exp() };
      },
    };
  },
});
