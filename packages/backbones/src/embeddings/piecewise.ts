import { type Inputs, type Parameter, parameter, quantileOfSorted } from "@quantab/core";
import { type Tensor, tensor } from "@quantab/tensor";
import { uniformParameter } from "../layers.js";
import { type Embedding, sortedColumn } from "./embedding.js";

/** Stands for no bound, on engines that have no infinity too. */
const UNBOUNDED = 1e30;

/**
 * The piecewise-linear embedding on quantile bins (Gorishniy et al., 2022), in TabM's form, where V starts at
 * zero. For the edges e₀ < … < e_T of a column:
 *
 *     e(x) = w·x + b + Σ_j t_j·V_j,   t_j = (x − e_{j−1}) / (e_j − e_{j−1}), held within [0, 1]
 *
 * The first bin has no lower bound and the last no upper one, so the embedding extrapolates.
 */
export function piecewiseEmbedding(options: { embeddingSize: number; bins: number }): Embedding {
  const { embeddingSize: size, bins } = options;
  return {
    size,
    parameters(inputs, generator) {
      const edges = fitEdges(inputs, bins);
      const [columns, edgeCount] = edges.shape;
      const line = { shape: [columns, size, 1], role: "bias", group: "embedding" } as const;
      const table = { shape: [columns, edgeCount - 1, size], role: "weight", group: "embedding" } as const;
      return {
        "embedding.edges": edges,
        "embedding.slope": uniformParameter(line, size, generator),
        "embedding.offset": uniformParameter(line, size, generator),
        "embedding.weight": parameter(table, 0),
      };
    },
    apply(x, weights) {
      const line = x.mul(weights["embedding.slope"]).add(weights["embedding.offset"]);
      const filled = fill(x.at(0, 0), weights["embedding.edges"]);
      return line.add(weights["embedding.weight"].transpose().matmul(filled));
    },
  };
}

/** [F, T + 1, 1]: each column's distinct quantiles. A column with fewer than others repeats its last. */
export function fitEdges(inputs: Inputs, bins: number): Parameter {
  const columns = Array.from({ length: inputs.numericCount }, (_, column) => {
    const sorted = sortedColumn(inputs, column);
    return [
      ...new Set(Float32Array.from({ length: bins + 1 }, (_, j) => quantileOfSorted(sorted, j / bins))),
    ];
  });
  const count = columns.reduce((most, edges) => Math.max(most, edges.length), 2);
  return parameter({ shape: [columns.length, count, 1], role: "frozen" }, (position) => {
    const edges = columns[Math.floor(position / count)];
    return edges[Math.min(position % count, edges.length - 1)];
  });
}

/** t [F, T, B] for x [F, 1, B]. A bin of no width is padding, and gives 0. */
export function fill(x: Tensor, edges: Tensor): Tensor {
  const [left, right] = [edges.slice(1, 0, -1), edges.slice(1, 1)];
  const steepness = left.less(right).select(tensor(1).div(right.sub(left)), 0);
  const low = left.equal(edges.slice(1, 0, 1)).select(-UNBOUNDED, 0);
  const high = right.equal(edges.slice(1, -1)).select(UNBOUNDED, 1);
  return x.sub(left).mul(steepness).clamp(low, high);
}
