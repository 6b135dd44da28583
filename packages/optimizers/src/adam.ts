/** Adam with decoupled decay: all of AdamW, and Muon's rule for whatever is not a hidden matrix. */
import type { OptimizerMethods, Options, ParameterTags, ValuesOf } from "@quantab/core";
import { type Tensor, tensor } from "@quantab/tensor";

const EPSILON = 1e-8;

/** The options that both optimizers declare alike. */
export const ADAM_OPTIONS = {
  lr: {
    type: "number",
    default: 3e-4,
    above: 0,
    description: "Adam's learning rate.",
    search: { kind: "log", low: 3e-5, high: 1e-3 },
  },
  beta1: { type: "number", default: 0.9, min: 0, below: 1, description: "Memory of Adam's mean gradient." },
  beta2: { type: "number", default: 0.999, min: 0, below: 1, description: "Memory of Adam's mean square." },
  embeddingLrFactor: { type: "number", default: 1, min: 0, description: "Multiplies lr for embeddings." },
  scaleLrFactor: { type: "number", default: 1, min: 0, description: "Multiplies lr for the input scale." },
  firstLayerLrFactor: {
    type: "number",
    default: 1,
    min: 0,
    description: "Multiplies lr for the first layer.",
  },
} as const satisfies Options;

type Settings = ValuesOf<typeof ADAM_OPTIONS> & { readonly weightDecay: number };

/** f: the parameter's own rate factor times that of its group. */
export function factorOf({ rateFactor = 1, group }: ParameterTags, settings: Settings): number {
  return rateFactor * (group ? settings[`${group}LrFactor`] : 1);
}

/** A scalar rate times a constant. */
export function scaled(rate: Tensor, factor: number): Tensor {
  return factor === 1 ? rate : rate.mul(factor);
}

/** θ · (1 − decay · factor) */
export function decayed(value: Tensor, decay: Tensor, factor: number): Tensor {
  return value.mul(tensor(1).sub(scaled(decay, factor)));
}

/** β · old + (1 − β) · latest */
export function blend(old: Tensor, latest: Tensor, beta: number): Tensor {
  return old.mul(beta).add(latest.mul(1 - beta));
}

/** The rule that is stated at `adamw`. */
export function adam(settings: Settings): OptimizerMethods {
  const { lr, weightDecay, beta1, beta2 } = settings;
  return {
    slots: () => ["mean", "meanSquare"],
    rates(step, schedule) {
      // Both bias corrections move into the step size and ε, so that no element pays for them.
      const root = Math.sqrt(1 - beta2 ** step);
      return {
        step: (lr * schedule.rate * root) / (1 - beta1 ** step),
        epsilon: EPSILON * root,
        decay: lr * schedule.rate * weightDecay * schedule.decay,
      };
    },
    update({ tags, value, gradient, slots, rates }) {
      const factor = factorOf(tags, settings);
      const mean = blend(slots.mean, gradient, beta1);
      const meanSquare = blend(slots.meanSquare, gradient.square(), beta2);
      const change = mean.mul(scaled(rates.step, factor)).div(meanSquare.sqrt().add(rates.epsilon));
      const decayFactor = tags.factorScalesDecay ? factor ** 2 : factor;
      const kept = tags.role === "bias" ? value : decayed(value, rates.decay, decayFactor);
      return { value: kept.sub(change), slots: { mean, meanSquare } };
    },
  };
}
