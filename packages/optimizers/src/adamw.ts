import { defineOptimizer } from "@quantab/core";
import { ADAM_OPTIONS, adam } from "./adam.js";

/**
 * Adam with decoupled weight decay (Loshchilov & Hutter, 2019). At step t, with ε = 10⁻⁸:
 *
 *     m ← β₁·m + (1 − β₁)·g,   v ← β₂·v + (1 − β₂)·g²
 *     θ ← (1 − lr·wd)·θ − lr · [m / (1 − β₁ᵗ)] / (√(v / (1 − β₂ᵗ)) + ε)
 *
 * Biases are not decayed. A parameter's rate factor and the backbone's schedule multiply lr.
 *
 * @example await fit(rows, { target: "price", optimizer: adamw({ lr: 1e-3 }) });
 */
export const adamw = defineOptimizer({
  name: "adamw",
  description: "Adam with decoupled weight decay, for every parameter.",
  options: {
    ...ADAM_OPTIONS,
    lr: { ...ADAM_OPTIONS.lr, default: 1e-3 },
    weightDecay: {
      type: "number",
      default: 0.01,
      min: 0,
      description: "Each step shrinks the weights by this share of the learning rate.",
      search: { kind: "log", low: 1e-4, high: 0.1, when: { flag: "useWeightDecay", otherwise: 0 } },
    },
  },
  create: adam,
});
