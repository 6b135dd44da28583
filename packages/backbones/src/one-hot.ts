/**
 * One-hot columns are never built. A one-hot row times a matrix is one row of that matrix, so the first layer
 * gathers it, and a column with ten thousand levels costs a forward pass as much as one with two.
 */
import type { ForwardContext } from "@quantab/core";
import type { Tensor } from "@quantab/tensor";

/** How many one-hot columns the categories stand for. */
export function levelCount(cardinalities: readonly number[]): number {
  return cardinalities.reduce((total, levels) => total + levels, 0);
}

/**
 * For a batch that all members share: the `columns` [B, C] that hold the ones, where the one-hot blocks begin
 * at column `start`, and `seen` [B, C], which is 0 for a level that training did not see and otherwise 1.
 */
export function oneHotColumns(context: ForwardContext, start: number): { columns: Tensor; seen: Tensor } {
  const { cardinalities } = context;
  const codes = context.categorical.at(0, 0).toFloat();
  let end = start;
  const starts = cardinalities.map((levels) => {
    end += levels;
    return end - levels;
  });
  const seen = codes.less(cardinalities);
  return { columns: codes.add(starts).mul(seen).toInt(), seen };
}
