/** The functions that networks and losses are made of. */
import { composite, customGradient } from "./control.js";
import type { RandomTensors } from "./random.js";
import { type Tensor, tensor } from "./tensor.js";

/** Φ(x), the standard normal distribution function. */
export function normalCdf(x: Tensor): Tensor {
  return x.mul(Math.SQRT1_2).erf().mul(0.5).add(0.5);
}

/** φ(x), the standard normal density. */
export function normalDensity(x: Tensor): Tensor {
  const peak = 1 / Math.sqrt(2 * Math.PI);
  return x.square().mul(-0.5).exp().mul(peak);
}

/** 1 / (1 + e⁻ˣ) */
export function sigmoid(x: Tensor): Tensor {
  const value = tensor(1).div(x.neg().exp().add(1));
  return customGradient(value, [x], (gradient) => [gradient.mul(value.sub(value.square()))]);
}

/** ln(1 + eˣ), without overflow. */
export function softplus(x: Tensor): Tensor {
  const value = x.relu().add(x.abs().neg().exp().log1p());
  return customGradient(value, [x], (gradient) => [gradient.mul(sigmoid(x))]);
}

/** x · Φ(x), the exact form. */
export function gelu(x: Tensor): Tensor {
  return x.mul(normalCdf(x));
}

/** ln Σ eˣ over the last axis, which is dropped. */
export function logSumExp(x: Tensor): Tensor {
  const top = x.max(-1, true).stopGradient();
  return x.sub(top).exp().sum(-1).log().add(top.at(-1, 0));
}

/** The logarithm of {@link softmax}, without underflow. */
export function logSoftmax(x: Tensor): Tensor {
  const shifted = x.sub(x.max(-1, true).stopGradient());
  return shifted.sub(shifted.exp().sum(-1, true).log());
}

/** eˣ / Σ eˣ over the last axis. */
export function softmax(x: Tensor): Tensor {
  const weights = x.sub(x.max(-1, true)).exp();
  const value = composite("softmax", {}, [x], weights.div(weights.sum(-1, true)));
  return customGradient(value, [x], (gradient) => [
    value.mul(gradient.sub(gradient.mul(value).sum(-1, true))),
  ]);
}

/** (x − mean) / √(variance + ε) over the last axis. Gain and bias are the caller's. */
export function layerNorm(x: Tensor, epsilon: number): Tensor {
  return normalise("layerNorm", x, epsilon, (values) => values.sub(values.mean(-1, true)));
}

/** x / √(mean x² + ε) over the last axis. The gain is the caller's. */
export function rmsNorm(x: Tensor, epsilon: number): Tensor {
  return normalise("rmsNorm", x, epsilon, (values) => values);
}

function normalise(name: string, x: Tensor, epsilon: number, centre: (values: Tensor) => Tensor): Tensor {
  const centred = centre(x);
  const inverse = tensor(1).div(centred.square().mean(-1, true).add(epsilon).sqrt());
  const value = composite(name, { epsilon }, [x], centred.mul(inverse));
  return customGradient(value, [x], (gradient) => {
    const along = value.mul(gradient.mul(value).mean(-1, true));
    return [centre(gradient).sub(along).mul(inverse)];
  });
}

/** Zeroes each element with probability `rate`, and divides the rest by 1 − rate. */
export function dropout(x: Tensor, rate: number | Tensor, random: RandomTensors): Tensor {
  if (rate === 0) return x;
  const keep = tensor(1).sub(rate);
  const mask = random.uniform(x.shape).less(keep);
  return x.mul(mask.mul(tensor(1).div(keep)));
}
