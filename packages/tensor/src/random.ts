/** Counter-based random tensors: a draw depends on its key, its call site and its position, and no state. */
import { checkShape, type Shape } from "./shape.js";
import { expectType, record, type Tensor } from "./tensor.js";

/** Draws inside a traced computation. Each call is a new call site, with values of its own. */
export interface RandomTensors {
  /** Uniform in (0, 1). */
  uniform(shape: Shape): Tensor;
  /** Standard normal. */
  normal(shape: Shape): Tensor;
}

/** Draws for int32 `keys`. The keys' axes come first: keys [B] make `uniform([3])` a tensor [B, 3]. */
export function randomTensors(keys: Tensor): RandomTensors {
  expectType("A random key", keys, "int32");
  let site = 0;
  const uniform = (shape: Shape): Tensor =>
    record({ op: "random", site: site++ }, [keys], [...keys.shape, ...checkShape(shape)], "float32");
  const normal = (shape: Shape): Tensor => {
    // Box and Muller's transform.
    const radius = uniform(shape).log().mul(-2).sqrt();
    const angle = uniform(shape).mul(2 * Math.PI);
    return radius.mul(angle.cos());
  };
  return { uniform, normal };
}

/** MurmurHash3's finaliser: a bijection on 32 bits in which every bit affects every other. */
export function mix(value: number): number {
  let x = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  x = Math.imul(x ^ (x >>> 13), 0xc2b2ae35);
  return x ^ (x >>> 16);
}

export const GOLDEN = 0x9e3779b9;

/** Element `position` of the draw for one key. It has 23 bits, so it is exact in float32 and never 0 or 1. */
export function uniformAt(key: number, site: number, position: number): number {
  const stream = mix((key + Math.imul(site + 1, GOLDEN)) | 0);
  return ((mix((stream + Math.imul(position, GOLDEN)) | 0) >>> 9) + 0.5) / 2 ** 23;
}
