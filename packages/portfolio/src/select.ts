/** Weighs the offers by their estimates for the held-out rows. */
import { createGenerator } from "@quantab/core";
import { concatenate } from "@quantab/core/internal";
import { blend } from "@quantab/ensembles";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import type { Offer } from "./train.js";

/** A member with less than this part of the largest share is not worth its time and bytes. */
const LEAST_SHARE = 0.05;

export interface Selection {
  /** For each offer; they sum to 1. */
  readonly shares: number[];
  /** Each offer's own error, over all folds. */
  readonly errors: number[];
  /** The blend's. */
  readonly error: number;
  /** The error of any reduced values for the held-out rows, fold after fold. */
  errorOf(reduced: Float64Array): number;
}

export function select(
  offers: readonly Offer[],
  task: LearningTask,
  { seed, mostWeights, nonNegative }: { seed: number; mostWeights: number; nonNegative: boolean },
): Selection {
  const heldOut = offers[0].folds.map((learnt) => learnt.heldOut);
  const targets = concatenate(heldOut.map((fold) => fold.targets));
  const weights = heldOut[0].weights && concatenate(heldOut.map((fold) => fold.weights ?? []));
  const errorOf = (reduced: Float64Array): number => task.error(reduced, targets, weights);
  const each = offers.map(({ folds }) => concatenate(folds.map((learnt) => learnt.heldOut.reduced)));
  const generator = createGenerator(seed).fork("selection");
  const sizes = offers.map(({ folds }) => folds.reduce((total, { size }) => total + size, 0));
  const shares =
    offers.length > 1 ? prune(task.select(each, targets, { weights, generator }), sizes, mostWeights) : [1];
  const blended = blend(each, shares).map((value) => (nonNegative ? Math.max(0, value) : value));
  return { shares, errors: each.map(errorOf), error: errorOf(blended), errorOf };
}

/** Drops the lightest, until the rest are worth their place and have at most `mostWeights` in all. The heaviest stays. */
export function prune(shares: readonly number[], sizes: readonly number[], mostWeights: number): number[] {
  const kept = shares.map(() => 0);
  const heaviest = [...shares.keys()].sort((i, j) => shares[j] - shares[i]);
  let size = 0;
  for (const i of heaviest) {
    size += sizes[i];
    if (i !== heaviest[0] && (size > mostWeights || shares[i] < LEAST_SHARE * shares[heaviest[0]])) break;
    kept[i] = shares[i];
  }
  const total = kept.reduce((sum, share) => sum + share);
  return kept.map((share) => share / total);
}
