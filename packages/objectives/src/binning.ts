/**
 * Regression as classification. The head gives the logits of Q bins, and the prediction is the mean of their
 * centres. The paper's loss is KL(label ‖ prediction); we take the cross-entropy, which differs by a constant.
 */
import { defineObjective, type ObjectiveMethods, type PredictContext } from "@quantab/core";
import { oneHot, softmax, type Tensor, tensor } from "@quantab/tensor";
import { binsOption, centresOf, edgesOf, fitSupport, type Support, sigmaOption } from "./bins.js";
import { crossEntropy } from "./cross-entropy.js";

/** Where the smoothing swamps the noise, their difference is mostly error, and may be negative. */
const LEAST_NOISE_SHARE = 0.01;

function expectedCentre({ output, state }: PredictContext<Support>): Tensor {
  return softmax(output)
    .mul(centresOf(state, output.length(-1)))
    .sum(-1);
}

/** `label` maps targets [K, B, 1] to probabilities [K, B, Q], and in doing so adds the variance `sigma`². */
function classifier(
  bins: number,
  sigma: number,
  label: (target: Tensor, support: Support) => Tensor,
): ObjectiveMethods<Support> {
  return {
    outputs: bins,
    prepare: (targets) => fitSupport(targets),
    loss: ({ output, target, state }) => crossEntropy(output, label(target.expand(-1), state)),
    predict: expectedCentre,
    distribution(context) {
      const probabilities = softmax(context.output);
      const centres = tensor(centresOf(context.state, bins));
      if (sigma === 0) return { kind: "histogram", centres, probabilities };
      // The histogram is that of the smoothed target. Draw it in until the smoothing's variance is gone.
      const mean = expectedCentre(context).expand(-1);
      const offsets = centres.sub(mean);
      const variance = probabilities.mul(offsets.square()).sum(-1, true).maximum(1e-12);
      const noiseShare = variance.sub(sigma ** 2).div(variance);
      const factor = noiseShare.maximum(LEAST_NOISE_SHARE).sqrt();
      return { kind: "histogram", centres: offsets.mul(factor).add(mean), probabilities };
    },
  };
}

/**
 * The label is the bin with the nearest centre. The bins span the targets from the 0.005 to the 0.995 quantile,
 * and as much again on each side (Appendix B.3 of the paper).
 */
export const hardBinning = defineObjective({
  name: "hard-binning",
  description: "Classification of the target's bin.",
  options: { bins: binsOption },
  create: ({ bins }) =>
    classifier(bins, 0, (target, { low, high }) => {
      const position = target.sub(low).mul(bins / (high - low));
      const bin = position.floor().clamp(0, bins - 1);
      return oneHot(bin.at(-1, 0), bins);
    }),
});

/**
 * The label is softmax(−(c − y)² / 2σ²) over the centres c of {@link hardBinning}'s bins. The distribution is the
 * histogram, narrowed so that its variance is less by σ².
 */
export const softBinning = defineObjective({
  name: "soft-binning",
  description: "Classification against a Gaussian kernel on the bins' centres.",
  options: { bins: binsOption, sigma: sigmaOption },
  create: ({ bins, sigma }) =>
    classifier(bins, sigma, (target, support) => {
      const distance = target.sub(centresOf(support, bins));
      return softmax(distance.square().mul(-0.5 / sigma ** 2));
    }),
});

/**
 * The histogram loss (Imani and White, 2018): the label is the mass of N(y, σ²) in each of {@link hardBinning}'s
 * bins, scaled to sum to 1. The distribution is the histogram, narrowed so that its variance is less by σ².
 *
 * y is first clamped into the support, as in the paper's code. Its RealMLP runs leave that out; we never do.
 *
 * @example await fit(rows, { target: "price", objective: hlGaussian({ bins: 256, sigma: 0.1 }) });
 */
export const hlGaussian = defineObjective({
  name: "hl-gaussian",
  description: "Classification against a Gaussian's mass in each bin.",
  options: { bins: binsOption, sigma: sigmaOption },
  create: ({ bins, sigma }) =>
    classifier(bins, sigma, (target, support) => {
      const distance = edgesOf(support, bins).sub(target.clamp(support.low, support.high));
      const cumulative = distance.mul(Math.SQRT1_2 / sigma).erf(); // [K, B, Q + 1]
      const masses = cumulative.slice(-1, 1).sub(cumulative.slice(-1, 0, bins));
      return masses.div(masses.sum(-1, true));
    }),
});

/**
 * The squared error of the mean of the bins' centres. Only that mean is trained, so there is no distribution.
 *
 * Table 10 of the paper tunes the support and 4 to 256 bins. Its code tunes 32 to 1024 bins over a fixed
 * support, the targets' whole range with as much again on each side, and so do we.
 */
export const softmaxMse = defineObjective({
  name: "softmax-mse",
  description: "The squared error of a softmax-weighted mean of bins.",
  options: { bins: binsOption },
  create: ({ bins }): ObjectiveMethods<Support> => ({
    outputs: bins,
    prepare: (targets) => fitSupport(targets, 0),
    loss: (context) => expectedCentre(context).sub(context.target).square(),
    predict: expectedCentre,
  }),
});
