/** Losses on one output, the prediction itself. They have no distribution. */
import { defineObjective, type ObjectiveMethods } from "@quantab/core";
import type { Tensor } from "@quantab/tensor";

/** The objective that charges `penalty` for each error ŷ − y, [K, B]. */
function pointwise(penalty: (error: Tensor) => Tensor): ObjectiveMethods<null> {
  return {
    outputs: 1,
    loss: ({ output, target }) => penalty(output.at(-1, 0).sub(target)),
    predict: ({ output }) => output.at(-1, 0),
  };
}

/**
 * The squared error, (ŷ − y)², whose minimiser is the conditional mean.
 *
 * @example await fit(rows, { target: "price", objective: mse() });
 */
export const mse = defineObjective({
  name: "mse",
  description: "The squared error.",
  create: () => pointwise((error) => error.square()),
});

/** The absolute error, |ŷ − y|, whose minimiser is the conditional median. */
export const mae = defineObjective({
  name: "mae",
  description: "The absolute error.",
  create: () => pointwise((error) => error.abs()),
});

/** Huber's loss (1964) on the error e: e²/2 where |e| ≤ δ, and δ·(|e| − δ/2) beyond. */
export const huber = defineObjective({
  name: "huber",
  description: "The squared error near zero and the absolute error beyond.",
  options: {
    delta: {
      type: "number",
      default: 1,
      above: 0,
      description: "Where the loss turns linear, in standard deviations of the target.",
      search: { kind: "log", low: 0.01, high: 100 },
    },
  },
  create: ({ delta }) =>
    pointwise((error) => {
      const slope = error.clamp(-delta, delta);
      return slope.mul(error.sub(slope.mul(0.5)));
    }),
});
