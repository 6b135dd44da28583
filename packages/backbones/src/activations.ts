import { customGradient, sigmoid, type Tensor, tensor } from "@quantab/tensor";

/** Beyond this, mish(z) is z to the last bit, and e²ᶻ still fits in float32. */
const SATURATED = 20;

/**
 * z − mish(z), where mish(z) = z · tanh(ln(1 + eᶻ)) (Misra, 2020). It takes one exponential, since
 *
 *     q = 1 − tanh(ln(1 + eᶻ)) = 2 / (eᶻ·(eᶻ + 2) + 2),   dq/dz = −q² · eᶻ·(eᶻ + 1)
 */
export function mishGap(z: Tensor): Tensor {
  const power = z.minimum(SATURATED).exp();
  const q = tensor(2).div(power.mul(power.add(2)).add(2));
  const gap = z.mul(q);
  return customGradient(gap, [z], (gradient) => [
    gradient.mul(q.sub(gap.mul(q.mul(power).mul(power.add(1))))),
  ]);
}

export type Activation = (z: Tensor) => Tensor;

export const ACTIVATIONS = {
  relu: (z) => z.relu(),
  silu: (z) => z.mul(sigmoid(z)),
  mish: (z) => z.sub(mishGap(z)),
} as const satisfies Record<string, Activation>;
