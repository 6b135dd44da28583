import { defineBackbone, type Generator, type Parameter, parameter } from "@quantab/core";
import type { Tensor } from "@quantab/tensor";
import { ACTIVATIONS } from "./activations.js";
import { embed } from "./embeddings/embedding.js";
import { piecewiseEmbedding } from "./embeddings/piecewise.js";
import { runStack, stackParameters } from "./layers.js";
import { levelCount, oneHotColumns } from "./one-hot.js";
import {
  BINS,
  DROPOUT,
  DROPOUT_SEARCH,
  EMBEDDING_SIZE,
  LAYERS,
  MEMBERS,
  WIDTH,
  WIDTH_SEARCH,
} from "./options.js";

/**
 * TabM-mini with piecewise-linear embeddings (Gorishniy et al., 2025): K members share one MLP, and differ
 * only in an adapter R_k on its input and in their heads.
 *
 *     output_k = head_k(MLP(R_k ⊙ [embedded numbers, one-hot categories]))
 *
 * All members see the same batch, as in Rudenko et al. (2026), whose Table 8 gives the search space.
 *
 * @example await fit(rows, { target: "price", backbone: tabm({ members: 16 }) });
 */
export const tabm = defineBackbone({
  name: "tabm",
  description: "TabM-mini: an ensemble that shares one MLP, with piecewise-linear embeddings.",
  options: {
    layers: { ...LAYERS, default: 2, search: { kind: "uniform", low: 1, high: 4, step: 1 } },
    width: { ...WIDTH, default: 256, search: WIDTH_SEARCH },
    dropout: { ...DROPOUT, default: 0.1, search: DROPOUT_SEARCH },
    members: { ...MEMBERS, default: 32 },
    embeddingSize: { ...EMBEDDING_SIZE, default: 16, search: { kind: "uniform", low: 8, high: 32, step: 4 } },
    bins: { ...BINS, default: 48, search: { kind: "uniform", low: 2, high: 128, step: 1 } },
  },
  hints: {
    optimizer: {
      lr: { default: 1.5e-3, search: { kind: "log", low: 5e-5, high: 3e-3 } },
      muonLr: { default: 0.01, search: { kind: "log", low: 1e-3, high: 0.1 } },
      weightDecay: { default: 0.02, search: { kind: "log", low: 1e-3, high: 1 } },
    },
  },
  create(options) {
    const { members } = options;
    const embedding = piecewiseEmbedding(options);
    return {
      members,
      parameters(context) {
        const { inputs, generator } = context;
        const embedded = inputs.numericCount > 0;
        const blocks = [
          ...new Array<number>(inputs.numericCount).fill(embedding.size),
          ...inputs.cardinalities,
        ];
        const columns = levelCount(blocks);
        return {
          ...(embedded && embedding.parameters(inputs, generator)),
          ...(columns > 0 && { adapter: drawAdapter(members, blocks, embedded, generator) }),
          ...stackParameters({ ...options, columns, heads: [members] }, context),
        };
      },
      forward(context) {
        const { numeric, cardinalities, weights } = context;
        const { adapter, "layer0.weight": matrix } = weights;
        const dense = numeric.length(-1) * embedding.size;
        const products: Tensor[] = [];
        if (dense > 0) {
          const adapted = embed(embedding, numeric, weights).mul(adapter.slice(1, 0, dense).expand(1));
          products.push(adapted.matmul(matrix.slice(0, 0, dense)));
        }
        if (cardinalities.length > 0) {
          // Each row mixes its C rows of the matrix in K ways: [B, K, C] × [B, C, width].
          const { columns, seen } = oneHotColumns(context, dense);
          const factors = adapter.transpose().gather(columns).mul(seen.expand(-1));
          products.push(factors.transpose().matmul(matrix.gather(columns)).transpose([1, 0, 2]));
        }
        return runStack(products, { ...options, activation: ACTIVATIONS.relu }, context);
      },
    };
  },
});

/** R [K, columns]: one draw for each member and feature, repeated over the feature's block of columns. */
function drawAdapter(members: number, blocks: number[], embedded: boolean, generator: Generator): Parameter {
  const adapter = parameter({ shape: [members, levelCount(blocks)], role: "weight" }, 0);
  for (let member = 0, start = 0; member < members; member++) {
    for (const length of blocks) {
      // TabM draws signs when it has nothing to embed.
      adapter.data.fill(embedded ? generator.normal() : 2 * generator.integer(2) - 1, start, start + length);
      start += length;
    }
  }
  return adapter;
}
