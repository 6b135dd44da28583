/** Each primitive in the operations of TensorFlow.js. A device replaces those that do not suit it. */
import { sizeOf } from "@quantab/tensor/internal";
import * as tf from "@tensorflow/tfjs-core";
import type { Kernel, Kernels } from "./device.js";

/** Another handle on the same memory. */
export function share(tensor: tf.Tensor): tf.Tensor {
  return tf.reshape(tensor, tensor.shape);
}

/** Every reduction is seen as [outer, reduced, inner], which keeps within any backend's limit on axes. */
function reduction(reduce: typeof tf.sum): Kernel<"sum" | "max"> {
  return ([x], { from, to, shape }) => {
    const folded = tf.reshape(x, [sizeOf(shape.slice(0, from)), -1, sizeOf(shape.slice(to))]);
    return tf.reshape(reduce(folded, 1), [...shape]);
  };
}

/** TensorFlow.js has no bit operations in common, so each device brings its own `random`. */
export const commonKernels: Omit<Kernels, "random"> = {
  neg: ([x]) => tf.neg(x),
  abs: ([x]) => tf.abs(x),
  sign: ([x]) => tf.sign(x),
  floor: ([x]) => tf.floor(x),
  sqrt: ([x]) => tf.sqrt(x),
  exp: ([x]) => tf.exp(x),
  log: ([x]) => tf.log(x),
  log1p: ([x]) => tf.log1p(x),
  tanh: ([x]) => tf.tanh(x),
  erf: ([x]) => tf.erf(x),
  sin: ([x]) => tf.sin(x),
  cos: ([x]) => tf.cos(x),
  toFloat: ([x]) => tf.cast(x, "float32"),
  toInt: ([x]) => tf.cast(x, "int32"),

  add: ([a, b]) => tf.add(a, b),
  sub: ([a, b]) => tf.sub(a, b),
  mul: ([a, b]) => tf.mul(a, b),
  div: ([a, b]) => tf.div(a, b),
  maximum: ([a, b]) => tf.maximum(a, b),
  minimum: ([a, b]) => tf.minimum(a, b),
  less: ([a, b]) => tf.cast(tf.less(a, b), "float32"),
  equal: ([a, b]) => tf.cast(tf.equal(a, b), "float32"),
  select: ([condition, a, b]) => tf.where(tf.notEqual(condition, 0), a, b),

  after: ([x]) => share(x),
  reshape: ([x], { shape }) => tf.reshape(x, [...shape]),
  broadcast: ([x], { shape }) => tf.broadcastTo(x, [...shape]),
  transpose: ([x], { order }) => tf.transpose(x, [...order]),
  slice: ([x], { axis, start, shape }) => tf.slice(x, shape.map(() => 0).with(axis, start), [...shape]),
  concat: (parts, { axis }) => tf.concat(parts, axis),

  sum: reduction(tf.sum),
  max: reduction(tf.max),
  matmul: ([a, b]) => tf.matMul(a, b),
  gather([table, indices], { shape }) {
    const rows = tf.gather(tf.reshape(table, [table.shape[0], -1]), tf.reshape(indices, [-1]));
    return tf.reshape(rows, [...shape]);
  },
  scatterAdd([values, indices], { shape }) {
    const rows = tf.reshape(values, [indices.size, -1]);
    return tf.reshape(tf.unsortedSegmentSum(rows, tf.reshape<tf.Rank.R1>(indices, [-1]), shape[0]), [
      ...shape,
    ]);
  },
  argsort: ([x]) => tf.topk(tf.neg(x), x.shape[x.rank - 1]).indices,
};
