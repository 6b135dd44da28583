/** The one step from a blended estimate to the point prediction that a metric asks for. */
import { type Estimate, KNOT_LEVELS } from "@quantab/core";
import * as z from "zod/mini";

/**
 * For each of a row's values v, which are its one number or each class's calibrated probability:
 * max(floor, factor · v + offset). For a number that is the prediction. Among classes the largest is the label, and
 * the probabilities stay as they are. No factor is negative and no quantile is read, so what is monotone stays so.
 */
export interface Aim {
  /** One for a number, or one for each class. */
  readonly factors: readonly number[];
  /** As many. */
  readonly offsets: readonly number[];
  /** Absent if there is none. */
  readonly floor?: number;
  /** Under `f1` with two classes: the position of the positive one. */
  readonly positive?: number;
}

/** Checks a stored aim for this many values a row. */
export function aimSchema(width: number): z.ZodMiniType<Aim> {
  return z.strictObject({
    factors: z.array(z.number().check(z.minimum(0))).check(z.length(width)),
    offsets: z.array(z.number()).check(z.length(width)),
    floor: z.optional(z.number()),
    positive: z.optional(z.int().check(z.minimum(0), z.maximum(width - 1))),
  });
}

/** Without an aim, the values themselves. */
export function aimed(values: Float64Array, aim?: Aim): Float64Array {
  if (!aim) return values;
  const { factors, offsets, floor = -Infinity } = aim;
  const width = factors.length;
  return values.map((value, i) => Math.max(floor, factors[i % width] * value + offsets[i % width]));
}

/** For numbers. A row's knots keep their distances from its value, so that its interval moves with it. */
export function aimedEstimate(estimate: Estimate, aim?: Aim): Estimate {
  if (!aim) return estimate;
  const values = aimed(estimate.values, aim);
  const knots = estimate.knots?.map((knot, i) => {
    const row = Math.floor(i / KNOT_LEVELS.length);
    return knot + (values[row] - estimate.values[row]);
  });
  return { ...estimate, values, knots };
}
