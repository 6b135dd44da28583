/** The rows from which probabilities and sets are calibrated. */
import type { PerRow } from "../metrics.js";

/** Rows that the model did not learn from, each of a class that it knows. */
export interface ClassRows {
  readonly classes: number;
  /** [rows, classes] */
  readonly probabilities: Float64Array;
  /** Class positions. */
  readonly targets: readonly number[];
  /** Above 0. Only their ratios count. */
  readonly weights: readonly number[];
}

/** Leaves out the rows that have no weight, or a target of −1. */
export function usableRows(
  probabilities: Float64Array,
  targets: PerRow,
  classes: number,
  weights?: PerRow,
): ClassRows {
  const weightOf = (row: number): number => weights?.[row] ?? 1;
  const kept = Array.from(targets, (_, row) => row).filter((row) => targets[row] >= 0 && weightOf(row) > 0);
  const heaviest = kept.reduce((most, row) => Math.max(most, weightOf(row)), 0);
  const chosen = new Float64Array(kept.length * classes);
  for (const [place, row] of kept.entries()) {
    chosen.set(probabilities.subarray(row * classes, (row + 1) * classes), place * classes);
  }
  return {
    classes,
    probabilities: chosen,
    targets: kept.map((row) => targets[row]),
    weights: kept.map((row) => weightOf(row) / heaviest),
  };
}

/** The weights, scaled to sum to the number of equal rows that would tell as much: Kish's (Σw)² / Σw². */
export function effectiveWeights(weights: readonly number[]): number[] {
  const squares = weights.reduce((sum, weight) => sum + weight * weight, 0);
  const scale = squares > 0 ? weights.reduce((sum, weight) => sum + weight, 0) / squares : 0;
  return weights.map((weight) => weight * scale);
}
