/**
 * A causal, post-norm transformer, one for each member. Its first position reads the backbone's features, and
 * each later one the token before it. Axes: K members, N sequences, T positions, W width, V tokens.
 */
import { type Generator, type Parameter, type Parameters, parameter, type Weights } from "@quantab/core";
import { concat, layerNorm, oneHot, range, softmax, type Tensor } from "@quantab/tensor";
import type { Vocabulary } from "./vocabulary.js";

export interface Architecture {
  readonly layers: number;
  readonly width: number;
  readonly heads: number;
  /** Whether the first position's input, normalised, is also added to every position's. */
  readonly conditionsAll: boolean;
}

/** First weights as in PyTorch's layers. As in the paper's code, Muon takes every inner matrix but QKV. */
export function transformerParameters(
  { layers, width }: Architecture,
  vocabulary: Vocabulary,
  { members, features, generator }: { members: number; features: number; generator: Generator },
): Parameters {
  const parameters: Record<string, Parameter> = {};
  const add = (
    name: string,
    role: Parameter["role"],
    shape: number[],
    fill: number | (() => number),
  ): void => {
    parameters[name] = parameter({ shape: [members, ...shape], role }, fill);
  };
  const within = (bound: number) => (): number => generator.uniform(-bound, bound);
  const addLinear = (name: string, role: Parameter["role"], inputs: number, outputs: number): void => {
    add(`${name}.weight`, role, [inputs, outputs], within(inputs ** -0.5));
    add(`${name}.bias`, "bias", [1, outputs], within(inputs ** -0.5));
  };

  addLinear("projection", "hidden", features, width);
  add("tokens.weight", "weight", [vocabulary.size, width], generator.normal);
  add("positions", "weight", [vocabulary.length, width], generator.normal);
  for (let layer = 0; layer < layers; layer++) {
    add(`${layer}.qkv.weight`, "weight", [width, 3 * width], within(Math.sqrt(1.5 / width)));
    add(`${layer}.qkv.bias`, "bias", [1, 3 * width], 0);
    add(`${layer}.mix.weight`, "hidden", [width, width], within(width ** -0.5));
    add(`${layer}.mix.bias`, "bias", [1, width], 0);
    for (const name of ["up", "down"]) addLinear(`${layer}.${name}`, "hidden", width, width);
    for (const name of ["attentionNorm", "outputNorm"]) {
      add(`${layer}.${name}.gain`, "bias", [1, width], 1);
      add(`${layer}.${name}.bias`, "bias", [1, width], 0);
    }
  }
  addLinear("logits", "weight", width, vocabulary.size);
  return parameters;
}

/** One pass along N sequences. It keeps the keys and values, so positions may come together or one by one. */
export interface Pass {
  /** Features [K, N, D] → the first position's input, [K, N, 1, W]. */
  embedFeatures(features: Tensor): Tensor;
  /** Tokens [K, N, T] → the inputs of the positions after them, [K, N, T, W]. */
  embedTokens(tokens: Tensor): Tensor;
  /** The inputs of the next T positions → their logits, [K, N, T, V]. */
  extend(inputs: Tensor): Tensor;
}

/** `drop` is applied to the attention's probabilities, the only place that has dropout. */
export function startPass(
  { layers, width, heads, conditionsAll }: Architecture,
  weights: Weights,
  drop: (probabilities: Tensor) => Tensor = (probabilities) => probabilities,
): Pass {
  const memory: Tensor[] = []; // for each layer, [K, N, positions so far, 2W]
  let seen = 0;
  let condition: Tensor | undefined;

  /** Parameters are [K, ·, ·], so everything between the members and the last axis becomes rows. */
  const rowwise = (x: Tensor, map: (rows: Tensor) => Tensor): Tensor => {
    const mapped = map(x.reshape([x.length(0), -1, x.length(-1)]));
    return mapped.reshape(x.shape.with(-1, mapped.length(-1)));
  };
  const linear = (name: string, x: Tensor): Tensor =>
    rowwise(x, (rows) => rows.matmul(weights[`${name}.weight`]).add(weights[`${name}.bias`]));
  const norm = (name: string, x: Tensor): Tensor =>
    rowwise(x, (rows) => layerNorm(rows, 1e-5).mul(weights[`${name}.gain`]).add(weights[`${name}.bias`]));
  const byHead = (x: Tensor): Tensor =>
    x.reshape([...x.shape.slice(0, 3), heads, width / heads]).transpose([0, 1, 3, 2, 4]);

  const attend = (layer: number, x: Tensor): Tensor => {
    const qkv = linear(`${layer}.qkv`, x);
    const fresh = qkv.slice(-1, width);
    memory[layer] = seen === 0 ? fresh : concat([memory[layer], fresh], 2);
    const queries = byHead(qkv.slice(-1, 0, width));
    const [keys, values] = [0, width].map((from) => byHead(memory[layer].slice(-1, from, from + width)));
    const positions = range(keys.length(-2));
    const future = positions.greater(positions.slice(0, seen).expand(-1));
    const scores = queries.matmul(keys.transpose()).mul(Math.sqrt(heads / width));
    const mixed = drop(softmax(future.select(-1e30, scores))).matmul(values);
    return linear(`${layer}.mix`, mixed.transpose([0, 1, 3, 2, 4]).reshape(x.shape));
  };

  return {
    embedFeatures: (features) => linear("projection", features).expand(2),
    embedTokens(tokens) {
      const table = weights["tokens.weight"];
      return rowwise(oneHot(tokens, table.length(1)), (rows) => rows.matmul(table));
    },
    extend(inputs) {
      const end = seen + inputs.length(2);
      let x = inputs.add(weights.positions.slice(1, seen, end).expand(1));
      if (conditionsAll && seen === 0) condition = layerNorm(inputs.slice(2, 0, 1), 1e-5);
      if (condition) x = x.add(condition);
      for (let layer = 0; layer < layers; layer++) {
        x = norm(`${layer}.attentionNorm`, x.add(attend(layer, x)));
        x = norm(`${layer}.outputNorm`, x.add(linear(`${layer}.down`, linear(`${layer}.up`, x).relu())));
      }
      seen = end;
      return linear("logits", x);
    },
  };
}
