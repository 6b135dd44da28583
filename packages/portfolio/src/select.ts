/** Weighs the offers by their estimates for the held-out rows. */
import { createGenerator, quantileOfSorted } from "@quantab/core";
import { concatenate } from "@quantab/core/internal";
import { blend } from "@quantab/ensembles";
import type { LearningTask, Scoring } from "@quantab/evaluation/tasks/internal";
import type { Offer } from "./train.js";

/** A member with less than this part of the largest share is not worth its time and bytes. */
const LEAST_SHARE = 0.05;
/** An error within this factor of the lowest is near it. */
const NEAR = 1.2;

export interface Selection {
  /** For each offer; they sum to 1. */
  readonly shares: number[];
  /** Each offer's own error, over all folds. */
  readonly errors: number[];
  /** The blend's. */
  readonly error: number;
  /** The same, or its stand-in where the metric is noisy. */
  readonly steadyError: number;
  /** The error of any reduced values for the held-out rows, fold after fold: by default in the task's metric. */
  errorOf(reduced: Float64Array, error?: Scoring["error"]): number;
  /** The same with other shares. */
  under(shares: number[]): Selection;
}

interface Rules {
  readonly seed: number;
  readonly mostWeights: number;
  readonly nonNegative: boolean;
  /** Whether the folds are splits in time. */
  readonly forward?: boolean;
}

export function select(offers: readonly Offer[], task: LearningTask, rules: Rules): Selection {
  const { seed, mostWeights, nonNegative, forward } = rules;
  const heldOut = offers[0].folds.map((learnt) => learnt.heldOut);
  const targets = concatenate(heldOut.map((fold) => fold.targets));
  const weights = heldOut[0].weights && concatenate(heldOut.map((fold) => fold.weights ?? []));
  const errorOf: Selection["errorOf"] = (reduced, error = task.error) => error(reduced, targets, weights);
  const each = offers.map(({ folds }) => concatenate(folds.map((learnt) => learnt.heldOut.reduced)));
  const generator = createGenerator(seed).fork("selection");
  const sizes = offers.map(({ folds }) => folds.reduce((total, { size }) => total + size, 0));
  const judged = forward ? levelledWeights(offers, task) : weights;
  let shares = [1];
  if (offers.length > 1) {
    shares = task.select(each, targets, { weights: judged, generator });
    if (forward)
      shares = hedged(
        shares,
        each.map((own) => (task.steady ?? task.error)(own, targets, judged)),
      );
    shares = prune(shares, sizes, mostWeights);
  }
  const errors = each.map((own) => errorOf(own));
  const under = (own: number[]): Selection => {
    const blended = blend(each, own).map((value) => (nonNegative ? Math.max(0, value) : value));
    const [error, steadyError] = [errorOf(blended), errorOf(blended, task.steady)];
    return { shares: own, errors, error, steadyError, errorOf, under };
  };
  return under(shares);
}

/** Weights under which each period counts the same, however much harder one was than another. */
function levelledWeights(offers: readonly Offer[], task: LearningTask): Float64Array {
  const typical = offers[0].folds.map((_, fold) => {
    const errors = Float64Array.from(offers, ({ folds }) => {
      const { reduced, targets, weights } = folds[fold].heldOut;
      return (task.steady ?? task.error)(reduced, targets, weights);
    });
    return quantileOfSorted(errors.sort(), 0.5);
  });
  const least = Math.min(...typical);
  return concatenate(
    offers[0].folds.map(({ heldOut: { targets, weights } }, fold) =>
      targets.map((_, row) => (weights?.[row] ?? 1) * (least > 0 ? least / typical[fold] : 1) ** 2),
    ),
  );
}

/**
 * However many rows a period has, it is one draw of the future, and the next may suit other members. So half of the
 * weight is shared evenly among those that came near the best.
 */
function hedged(shares: readonly number[], errors: readonly number[]): number[] {
  const isNear = errors.map((error) => error <= NEAR * Math.min(...errors));
  const count = isNear.filter(Boolean).length;
  return shares.map((share, i) => (share + Number(isNear[i]) / count) / 2);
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
