/** The draws that an objective may make at prediction. Words of 32 bits are held in int64, from 0 to 2³² − 1. */
import { GOLDEN, mix } from "@quantab/tensor/internal";
import type { Encoded } from "./features.js";
import { concat, constant, type Value, where } from "./value.js";

const wrapped = (x: Value): Value => x.apply("BitwiseAnd", [2 ** 32 - 1]);

/** As `mix`. A factor is taken with its sign, so that no product overflows. */
function mixed(sum: Value): Value {
  const folded = (x: Value, shift: number): Value => x.apply("BitwiseXor", [x.div(2 ** shift)]);
  const first = wrapped(folded(wrapped(sum), 16).mul(0x85ebca6b | 0));
  return folded(wrapped(folded(first, 13).mul(0xc2b2ae35 | 0)), 16);
}

/** The bits of finite float32 values. No operator of this age reinterprets them. */
function bitsOf(floats: Value): Value {
  const size = floats.to("double").apply("Abs");
  // The margin is above the logarithm's error, and below the step between two float32 values.
  const exponent = size
    .max(2 ** -126)
    .apply("Log")
    .div(Math.LN2)
    .add(1e-9)
    .floor();
  const digits = size
    .mul(constant(2).apply("Pow", [exponent.mul(-1).add(23)]))
    .add(0.5)
    .floor();
  return exponent
    .add(126)
    .mul(2 ** 23)
    .add(digits)
    .add(where(floats.less(0), 2 ** 31, 0))
    .to("int64");
}

/** [N, 1]: the key that `feedRows` makes of each row's content. */
export function keysOf(
  { numeric, categorical, numericCount, cardinalities, zeros }: Encoded,
  seed: number,
): Value {
  const words = concat([bitsOf(numeric), categorical]).add(1);
  let key = zeros.to("int64").add(mix(seed));
  for (let i = 0; i < numericCount + cardinalities.length; i++) key = mixed(key.add(words.gather([i], 1)));
  return key;
}

/** As `uniformAt`, at the first `count` positions. Shapes: keys […, 1], result […, count]. */
export function uniforms(keys: Value, site: number, count: number): Value {
  const stream = mixed(keys.add(Math.imul(site + 1, GOLDEN)));
  const words = mixed(
    stream.add(Array.from({ length: count }, (_, position) => Math.imul(position, GOLDEN))),
  );
  return words
    .div(2 ** 9)
    .to("float")
    .add(0.5)
    .div(2 ** 23);
}
