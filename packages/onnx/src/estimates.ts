/** What the parts of a model share: their kind of answer, and the ways from a score to it. */
import type { TargetScale } from "@quantab/preprocessing/internal";
import { checkKeys } from "./refusals.js";
import { concat, sum, type Value } from "./value.js";

/** An `Estimate`, in doubles. */
export interface Estimated {
  /** [N, 1], or for classes [N, C]. */
  readonly values: Value;
  /** [N, 7]: each knot's distance from the value. */
  readonly offsets?: Value;
}

export type Shared = Estimated & { readonly share: number };

/** The mean under the shares, among those that have any. */
export function meanOf(estimates: readonly Shared[], part: keyof Estimated): Value | undefined {
  const terms = estimates.flatMap(({ share, [part]: value }) => (value ? { share, value } : []));
  const total = terms.reduce((shares, { share }) => shares + share, 0);
  return total > 0 ? sum(terms.map(({ share, value }) => value.mul(share / total))) : undefined;
}

/** As the `fromScore` of trees and linear models. */
export function fromScore(score: Value, scaling: TargetScale, factor = 1): Value {
  checkKeys("target's scale", scaling, ["offset", "scale", "shift"]);
  const { offset, scale, shift } = scaling;
  const value = score.mul(scale).add(offset);
  return shift === undefined ? value : value.apply("Exp").mul(factor).sub(shift).clamp(0, Number.MAX_VALUE);
}

/** Two classes have one score, the log odds of the second. */
export function probabilitiesOf(scores: Value, classes: number): Value {
  return (classes === 2 ? concat([scores.mul(0), scores]) : scores).apply("Softmax");
}
