/** The scale on which trees and linear models learn a number. */
import { mean, standardScaling } from "@quantab/core";
import { weightedMean } from "@quantab/core/internal";

/** score = (y − offset) / scale; or, with a `shift`, the same of log(y + shift). */
export interface TargetScale {
  readonly offset: number;
  readonly scale: number;
  readonly shift?: number;
}

/** The shift is this share of the mean, so that zeros stay near the other values. */
const LOG_SHIFT = 0.05;
/** What a kernel takes. Only a validation row can lie so far out. */
const FURTHEST = 1e14;

/** The logarithm is taken only if it is wanted, no target is negative and some is positive. */
export function fitTargetScale(targets: Float64Array, logarithm: boolean): TargetScale {
  const shift = LOG_SHIFT * mean(targets);
  if (!logarithm || !(shift > 0) || targets.some((target) => target < 0)) return standardScaling(targets);
  return { ...standardScaling(targets.map((target) => Math.log(target + shift))), shift };
}

export function toScores(targets: Float64Array, { offset, scale, shift }: TargetScale): Float64Array {
  return targets.map((target) => {
    const value = shift === undefined ? target : Math.log(Math.max(target, 0) + shift);
    return Math.min(Math.max(value / scale - offset / scale, -FURTHEST), FURTHEST);
  });
}

/** Under a logarithm, y + shift is multiplied by `factor`. */
export function fromScore(score: number, { offset, scale, shift }: TargetScale, factor = 1): number {
  const value = offset + scale * score;
  const target = shift === undefined ? value : Math.max(0, factor * Math.exp(value) - shift);
  return Math.min(Math.max(target, -Number.MAX_VALUE), Number.MAX_VALUE);
}

/** Σ(y + shift) / Σ exp(prediction): what makes the mean right once a logarithm is undone. Both are given as scores. */
export function meanFactor(
  targets: Float64Array,
  scores: Float64Array,
  { scale }: TargetScale,
  weights?: Float64Array,
): number {
  const [wanted, given] = [targets, scores].map((own) =>
    weightedMean(
      own.map((score) => Math.exp(scale * score)),
      weights,
    ),
  );
  return wanted / given > 0 && wanted / given < Infinity ? wanted / given : 1;
}
