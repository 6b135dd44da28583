import { customGradient, logSoftmax, softmax, type Tensor } from "@quantab/tensor";

/** −Σ label·ln softmax(logits) over the last axis, for a constant label that sums to 1. */
export function crossEntropy(logits: Tensor, label: Tensor): Tensor {
  const value = label.mul(logSoftmax(logits)).sum(-1).neg();
  return customGradient(value, [logits], (gradient) => [softmax(logits).sub(label).mul(gradient.expand(-1))]);
}
