import { composite, customGradient } from "./control.js";
import { softmax } from "./functions.js";
import { concat } from "./operations.js";
import { broadcastShapes, ShapeError, showShape, sizeOf } from "./shape.js";
import type { Tensor } from "./tensor.js";

/**
 * softmax(scale · q·kᵀ) · v, for queries […, T, d], keys […, S, d] and values […, S, e]: […, T, e].
 * The leading axes broadcast, which is how heads share keys. An engine's kernel never holds the [T, S] scores.
 */
export function attention(queries: Tensor, keys: Tensor, values: Tensor, scale: number): Tensor {
  const given = [queries, keys, values];
  if (queries.length(-1) !== keys.length(-1) || keys.length(-2) !== values.length(-2)) {
    throw new ShapeError(`Attention cannot join ${given.map((part) => showShape(part.shape)).join(", ")}.`);
  }
  const leads = given.map((part) => part.shape.slice(0, -2));
  const lead = broadcastShapes("attention", leads);
  const args = given.map((part) => part.broadcast([...lead, ...part.shape.slice(-2)]));
  const [q, k, v] = args;
  const weights = softmax(q.matmul(k.transpose()).mul(scale));
  const result = composite("attention", { scale }, args, weights.matmul(v));

  return customGradient(result, args, (gradient) => {
    const along = gradient.mul(result).sum(-1, true); // […, T, 1]
    const scores = weights.mul(gradient.matmul(v.transpose()).sub(along)).mul(scale); // […, T, S]
    const parts = [scores.matmul(k), scores.transpose().matmul(q), weights.transpose().matmul(gradient)];
    // A node has one result, so the three gradients travel flat, end to end.
    const flat = parts.map((part) => part.reshape([-1]));
    const joined = composite("attentionGradient", { scale }, [...args, result, gradient], concat(flat, 0));
    let end = 0;
    return args.map(({ shape }) => {
      end += sizeOf(shape);
      return joined.slice(0, end - sizeOf(shape), end).reshape(shape);
    });
  });
}
