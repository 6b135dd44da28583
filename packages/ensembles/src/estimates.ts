import type { Estimate } from "@quantab/core";
import { blend } from "./reducers.js";

/**
 * The mean of estimates under `shares`. Quantiles are averaged as distances from each one's own value, among those
 * that have any, and so is the noise. With `nonNegative`, values stop at zero.
 */
export function blendEstimates(
  estimates: readonly Estimate[],
  shares: readonly number[],
  nonNegative: boolean,
): Estimate {
  const meanOf = (part: (estimate: Estimate) => Float64Array | undefined): Float64Array | undefined => {
    const parts = estimates.map(part);
    const own = shares.filter((_, i) => parts[i]);
    const total = own.reduce((sum, share) => sum + share, 0);
    return total > 0
      ? blend(
          parts.filter((values) => !!values),
          own.map((share) => share / total),
        )
      : undefined;
  };
  const raw = meanOf(({ values }) => values) ?? new Float64Array();
  const clamps = nonNegative && raw.some((value) => value < 0);
  if (estimates.length === 1 && !clamps) return estimates[0];
  const values = clamps ? raw.map((value) => Math.max(0, value)) : raw;
  const moved = (knots: Float64Array, by: Float64Array, sign: number): Float64Array =>
    knots.map((knot, i) => knot + sign * by[Math.floor((i * by.length) / knots.length)]);
  const offsets = meanOf((own) => own.knots && moved(own.knots, own.values, -1));
  return {
    values,
    knots: offsets && moved(offsets, values, 1),
    noiseVariance: meanOf(({ noiseVariance }) => noiseVariance),
    warnings: [
      ...new Map(
        estimates.flatMap(({ warnings = [] }) => warnings).map((each) => [each.message, each]),
      ).values(),
    ],
  };
}
