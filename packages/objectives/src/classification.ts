/** Losses on one logit for each of C classes. Shapes: output and one-hot label [K, B, C], loss [K, B]. */
import { defineObjective, type ObjectiveMethods } from "@quantab/core";
import { customGradient, softmax, type Tensor } from "@quantab/tensor";
import { crossEntropy as againstLabel } from "./cross-entropy.js";

/** The objective that charges `penalty` for the logits, and predicts their softmax. */
function classifier(penalty: (logits: Tensor, label: Tensor) => Tensor): ObjectiveMethods<null> {
  return {
    task: "classification",
    outputs: 1,
    loss: ({ output, encoded }) => penalty(output, encoded),
    predict: ({ output }) => softmax(output),
  };
}

/**
 * The cross-entropy, −Σ y·ln p, whose minimiser is the classes' probabilities. With smoothing ε the label y is
 * (1 − ε)·one-hot + ε/C, as in PyTorch.
 *
 * @example await fit(rows, { target: "churn", objective: crossEntropy({ smoothing: 0.05 }) });
 */
export const crossEntropy = defineObjective({
  name: "cross-entropy",
  description: "For classes: the negative logarithm of the right class's probability.",
  options: {
    smoothing: {
      type: "number",
      default: 0,
      min: 0,
      below: 1,
      description: "The share of each label that is spread evenly over all classes.",
      search: { kind: "uniform", low: 0, high: 0.2, when: { flag: "smooth", otherwise: 0 } },
    },
  },
  create: ({ smoothing }) =>
    classifier((logits, label) =>
      againstLabel(
        logits,
        smoothing > 0 ? label.mul(1 - smoothing).add(smoothing / label.length(-1)) : label,
      ),
    ),
});

/** 1 − p is read as no less than this, so that it has a logarithm and an inverse in float32. */
const LEAST_MISS = 1e-30;

/** The focal loss (Lin et al., 2017), −(1 − p)^γ·ln p for the right class's probability p, with no class weights. */
export const focal = defineObjective({
  name: "focal",
  description: "For classes: the cross-entropy, with less weight on the rows that are already right.",
  options: {
    gamma: {
      type: "number",
      default: 2,
      min: 0,
      description: "The power of 1 − p that weighs a row. With 0 it is the cross-entropy.",
      search: { kind: "uniform", low: 0, high: 4 },
    },
  },
  create: ({ gamma }) =>
    classifier((logits, label) => {
      const probabilities = softmax(logits);
      const surprise = againstLabel(logits, label);
      const right = probabilities.mul(label).sum(-1);
      // Summed over the wrong classes, since 1 − p rounds to 0 long before they do.
      const miss = probabilities.mul(label.neg().add(1)).sum(-1).clamp(LEAST_MISS, 1);
      const weight = miss.log().mul(gamma).exp();
      // The chain rule would pass through (1 − p)^(γ − 1), which has no bound for γ < 1; −ln p / (1 − p) tends to 1.
      const factor = weight.mul(right.mul(surprise).div(miss).mul(gamma).add(1));
      return customGradient(weight.mul(surprise), [logits], (gradient) => [
        probabilities.sub(label).mul(factor.mul(gradient).expand(-1)),
      ]);
    }),
});

/** The Brier score, Σ (p − y)² over the classes. Its minimiser is their probabilities, and no row costs over 2. */
export const brier = defineObjective({
  name: "brier",
  description: "For classes: the squared error of the probabilities.",
  create: () => classifier((logits, label) => softmax(logits).sub(label).square().sum(-1)),
});
