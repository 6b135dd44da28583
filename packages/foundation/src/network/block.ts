/**
 * The transformer block of all three networks, cut in two: `remember` makes keys and values of what is
 * attended to, and `attend` reads them. The context cache is what `remember` returns.
 */
import { attention, gelu, range, type Tensor, tensor } from "@quantab/tensor";
import { linear, type Scope } from "./layers.js";

/** Keys and values, each […, heads, S, d]. */
export interface Memory {
  readonly keys: Tensor;
  readonly values: Tensor;
}

/** The parts in which one network's block differs from another's. Each includes its own norms. */
export interface Block {
  /** d, the width of one head. */
  readonly headWidth: number;
  /** […, T, width] → […, T, H·d] */
  queries(scope: Scope, x: Tensor): Tensor;
  /** […, S, width] → […, S, heads·d], twice. There may be fewer heads than the queries have. */
  keysAndValues(scope: Scope, source: Tensor): readonly [Tensor, Tensor];
  /** Rescales […, T, H, d], after any rotation. The usual 1/√d follows. */
  scaleQueries?(scope: Scope, queries: Tensor, keyCount: number): Tensor;
  scaleKeys?(scope: Scope, keys: Tensor): Tensor;
  /** What attention adds to the residual stream, from the joined heads. */
  output(scope: Scope, mixed: Tensor): Tensor;
  /** What the feed-forward part adds. */
  feedForward(scope: Scope, x: Tensor): Tensor;
}

/** Encodes the position along T of […, T, H, d]. */
export type Rotation = (x: Tensor) => Tensor;

export function remember(block: Block, scope: Scope, source: Tensor, rotate?: Rotation): Memory {
  const [projected, values] = block.keysAndValues(scope, source).map((x) => splitHeads(x, block.headWidth));
  const rotated = rotate?.(projected) ?? projected;
  const keys = block.scaleKeys?.(scope, rotated) ?? rotated;
  return { keys: swapHeads(scope.tap("keys", keys)), values: swapHeads(scope.tap("values", values)) };
}

/** x + attention, then + feed-forward. The leading axes of x […, T, width] broadcast with the memory's. */
export function attend(block: Block, scope: Scope, x: Tensor, memory: Memory, rotate?: Rotation): Tensor {
  const projected = splitHeads(block.queries(scope, x), block.headWidth);
  const rotated = rotate?.(projected) ?? projected;
  const scaled = block.scaleQueries?.(scope, rotated, memory.keys.length(-2)) ?? rotated;
  const mixed = swapHeads(mix(swapHeads(scope.tap("queries", scaled)), memory)); // […, T, H, d]
  const attended = x.add(block.output(scope, mixed.reshape([...mixed.shape.slice(0, -2), -1])));
  return attended.add(block.feedForward(scope, attended));
}

/** Attention for queries […, H, T, d]. Heads that share keys are laid end to end, so the keys are not copied. */
export function mix(queries: Tensor, { keys, values }: Memory): Tensor {
  const [heads, length, width] = queries.shape.slice(-3);
  const grouped = queries.reshape([...queries.shape.slice(0, -3), keys.length(-3), -1, width]);
  const mixed = attention(grouped, keys, values, width ** -0.5);
  return mixed.reshape([...mixed.shape.slice(0, -3), heads, length, -1]);
}

/** […, T, H·d] → […, T, H, d] */
export function splitHeads(x: Tensor, headWidth: number): Tensor {
  return x.reshape([...x.shape.slice(0, -1), -1, headWidth]);
}

/** […, T, H, d] ↔ […, H, T, d] */
export function swapHeads(x: Tensor): Tensor {
  return x.transpose([...x.shape.slice(0, -3).keys(), -2, -3, -1]);
}

/**
 * Query-aware scalable softmax (TabICL v2, arXiv:2602.11139), which keeps attention sharp among n keys:
 *
 *     q ⊙ s(ln n) ⊙ (1 + tanh g(q))
 *
 * s and g are perceptrons with one hidden layer; s differs by head, and g is shared.
 */
export function softScale(scope: Scope, queries: Tensor, keyCount: number, hidden: number): Tensor {
  const [heads, width] = queries.shape.slice(-2);
  const base = perceptron(scope.at("base_mlp"), tensor([[Math.log(keyCount)]]), hidden, heads * width);
  const gate = perceptron(scope.at("query_mlp"), queries, hidden, width).tanh().add(1);
  return queries.mul(base.reshape([heads, width])).mul(gate);
}

/** Linear, GELU, linear, named as PyTorch's `Sequential` names them. */
export function perceptron(scope: Scope, x: Tensor, hidden: number, outputs: number): Tensor {
  return linear(scope.at("2"), gelu(linear(scope.at("0"), x, hidden)), outputs);
}

/**
 * Rotary positions (Su et al., 2021): pair i of a head turns by position · frequency i. The pairs are
 * neighbours if `interleaved`, and otherwise half a head apart.
 */
export function rotary(scope: Scope, headWidth: number, interleaved: boolean): Rotation {
  const pairs = headWidth / 2;
  const stored = scope.weight("freqs", [pairs]).stopGradient();
  const pairOf = new Int32Array(headWidth);
  // (a, b) → (−b, a) as a matrix: one small product serves both layouts, and moves no strided data.
  const quarterTurn = new Float32Array(headWidth * headWidth);
  for (let pair = 0; pair < pairs; pair++) {
    const [a, b] = interleaved ? [2 * pair, 2 * pair + 1] : [pair, pair + pairs];
    pairOf[a] = pairOf[b] = pair;
    quarterTurn[a * headWidth + b] = 1;
    quarterTurn[b * headWidth + a] = -1;
  }
  const frequencies = stored.gather(tensor(pairOf));
  const turn = tensor(quarterTurn, [headWidth, headWidth]);
  return (x) => {
    const angles = range(x.length(-3))
      .reshape([-1, 1, 1])
      .mul(frequencies.broadcast(x.shape.slice(-2)));
    return x.mul(angles.cos()).add(x.matmul(turn).mul(angles.sin()));
  };
}
