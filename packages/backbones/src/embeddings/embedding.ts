import type { Generator, Inputs, Parameters, Weights } from "@quantab/core";
import type { Tensor } from "@quantab/tensor";

/** Turns each of F numbers into E values, with parameters of its own for each column. */
export interface Embedding {
  /** E. */
  readonly size: number;
  /** Their names begin with `embedding.`. */
  parameters(inputs: Inputs, generator: Generator): Parameters;
  /** [1 or K, F, 1, B] → [1 or K, F, E, B]. Rows come last, since E is too short to fill a vector register. */
  apply(x: Tensor, weights: Weights): Tensor;
}

/** [1 or K, B, F] → [1 or K, B, F·E], column by column. */
export function embed(embedding: Embedding, numeric: Tensor, weights: Weights): Tensor {
  const embedded = embedding.apply(numeric.transpose().expand(2), weights);
  return embedded.reshape([embedded.length(0), -1, numeric.length(1)]).transpose();
}

/** One numeric column of the training rows, in rising order. */
export function sortedColumn({ rows, numeric, numericCount }: Inputs, column: number): Float32Array {
  return Float32Array.from({ length: rows }, (_, row) => numeric[row * numericCount + column]).sort();
}
