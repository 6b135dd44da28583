import { defineObjective, type ObjectiveMethods, parameter } from "@quantab/core";
import { logSoftmax, softmax, type Tensor, takeAlong } from "@quantab/tensor";
import { binsOption, centresOf, fitSupport, type Support, sigmaOption } from "./bins.js";

/**
 * Binning with a label that is learnt too: ψ = softmax(w·y + b), over centres μ. All three vectors start where
 * {@link softBinning} has them. With p the head's softmax, and p·μ the prediction,
 *
 *     ℓ = (p·μ − y)² + λ_kl·KL(ψ ‖ p) + λ_auto·[ (ψ·μ − y)² + α·Σ p·ln ψ ]
 *
 * Two things follow the paper's code and not its text: the α term weights ln ψ by p, so it is no entropy; and
 * the number of bins and the first σ are tuned, though Table 10 omits them.
 */
export const jointEndToEnd = defineObjective({
  name: "joint-end-to-end",
  description: "Binning in which the labels and the centres are learnt with the network.",
  options: {
    bins: binsOption,
    sigma: { ...sigmaOption, description: "The labels' first spread, in standard deviations of the target." },
    alpha: {
      type: "number",
      default: 0,
      min: 0,
      description: "The weight of Σ p·ln ψ within the reconstruction term.",
      search: { kind: "log", low: 1e-5, high: 0.5, when: { flag: "useAlpha", otherwise: 0 } },
    },
    lambdaAuto: {
      type: "number",
      default: 0.1,
      min: 0,
      description: "The weight of reconstructing the target from its label.",
      search: { kind: "log", low: 1e-4, high: 1 },
    },
    lambdaKl: {
      type: "number",
      default: 0.1,
      min: 0,
      description: "The weight of the divergence between the label and the head's softmax.",
      search: { kind: "log", low: 1e-4, high: 1 },
    },
  },
  create: ({ bins, sigma, alpha, lambdaAuto, lambdaKl }): ObjectiveMethods<Support> => ({
    outputs: bins,
    prepare: (targets) => fitSupport(targets),
    parameters({ state, members }) {
      const centres = centresOf(state, bins);
      const shape = [members, 1, bins];
      return {
        centres: parameter({ shape, role: "weight" }, (i) => centres[i % bins]),
        slopes: parameter({ shape, role: "weight" }, (i) => centres[i % bins] / sigma ** 2),
        offsets: parameter({ shape, role: "bias" }, (i) => -0.5 * (centres[i % bins] / sigma) ** 2),
      };
    },
    loss({ output, target, weights: { centres, slopes, offsets } }) {
      // The labels' logits are huge where σ is small, so they go through the logarithm.
      const logLabel = logSoftmax(target.expand(-1).mul(slopes).add(offsets));
      const logShares = logSoftmax(output);
      const [label, shares] = [logLabel.exp(), logShares.exp()];
      const squaredError = (over: Tensor): Tensor => over.mul(centres).sum(-1).sub(target).square();
      const divergence = label.mul(logLabel.sub(logShares)).sum(-1);
      const reconstruction = squaredError(label).add(shares.mul(logLabel).sum(-1).mul(alpha));
      return squaredError(shares).add(divergence.mul(lambdaKl)).add(reconstruction.mul(lambdaAuto));
    },
    predict: ({ output, weights }) => softmax(output).mul(weights.centres).sum(-1),
    distribution({ output, weights }) {
      // Training may have moved a centre past its neighbour.
      const order = weights.centres.at(1, 0).argsort(); // [K, Q]
      const inOrder = (values: Tensor): Tensor => takeAlong(values.transpose(), order).transpose();
      return {
        kind: "histogram",
        centres: inOrder(weights.centres),
        probabilities: inOrder(softmax(output)),
      };
    },
  }),
});
