import { defineOptimizer } from "@quantab/core";
import { newtonSchulz } from "@quantab/tensor";
import { ADAM_OPTIONS, adam, blend, decayed, factorOf, scaled } from "./adam.js";

/**
 * Muon (Jordan et al., 2024) for hidden matrices, and AdamW for every other parameter. For a matrix W:
 *
 *     M ← β·M + (1 − β)·G,   X = NewtonSchulz(β·M + (1 − β)·G)
 *     W ← (1 − muonLr·wd)·W − muonLr · √max(1, outputs / inputs) · X
 *
 * The two rules share one weight decay. As in the code of Rudenko et al. (2026), neither a parameter's rate
 * factor nor the schedule of lr changes the size of Muon's step.
 *
 * @example await fit(rows, { target: "price", optimizer: muon({ muonLr: 0.005 }) });
 */
export const muon = defineOptimizer({
  name: "muon",
  description: "Orthogonalised momentum for hidden matrices, and AdamW for the other parameters.",
  options: {
    muonLr: {
      type: "number",
      default: 2e-3,
      above: 0,
      description: "The learning rate of hidden matrices.",
      search: { kind: "log", low: 1e-4, high: 3e-2 },
    },
    momentum: { type: "number", default: 0.95, min: 0, below: 1, description: "Memory of Muon's momentum." },
    weightDecay: {
      type: "number",
      default: 0.2,
      min: 0,
      description: "Each step shrinks the weights by this share of their learning rate.",
      search: { kind: "log", low: 5e-3, high: 5 },
    },
    ...ADAM_OPTIONS,
  },
  create(options) {
    const { muonLr, weightDecay, momentum: beta } = options;
    const others = adam(options);
    return {
      slots: (tags) => (tags.role === "hidden" ? ["momentum"] : others.slots(tags)),
      rates: (step, schedule) => ({
        ...others.rates(step, schedule),
        matrixStep: muonLr * schedule.matrixRate,
        matrixDecay: muonLr * schedule.matrixRate * weightDecay * schedule.decay,
      }),
      update(context) {
        const { tags, value, gradient, slots, rates } = context;
        if (tags.role !== "hidden") return others.update(context);
        const { aspect = value.length(-1) / value.length(-2) } = tags;
        const momentum = blend(slots.momentum, gradient, beta);
        const direction = newtonSchulz(blend(momentum, gradient, beta));
        const change = direction.mul(scaled(rates.matrixStep, Math.sqrt(Math.max(1, aspect))));
        const kept = decayed(value, rates.matrixDecay, tags.factorScalesDecay ? factorOf(tags, options) : 1);
        return { value: kept.sub(change), slots: { momentum } };
      },
    };
  },
});
