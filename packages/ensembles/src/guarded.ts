import type { Generator } from "@quantab/core";
import { unitOf } from "@quantab/core/internal";

/** How {@link guardedGreedy} guards. */
export interface GuardOptions {
  /** Draws the resamples. */
  readonly generator: Generator;
  /** How much each row counts. By default, all the same. */
  readonly weights?: Float64Array;
}

const RESAMPLES = 48;
const ROUNDS = 12;
/** Resamples are of blocks of rows, at most this many, so that their cost does not grow with the table. */
const MOST_BLOCKS = 256;
/** A member is good if its squared error is within this factor of the lowest. */
const GOOD = 1.2;

/**
 * Greedy selection for squared error that does not chase the noise of a few rows (Caruana et al., 2004). It selects
 * 48 times and averages the shares. Each time it sees a bootstrap resample of the rows and, below 700 rows, only
 * some of the members, down to 30%, of which one is good. So with few rows the weight spreads over all good members, and
 * with many it is nearly plain greedy.
 */
export function guardedGreedy(
  members: readonly Float64Array[],
  targets: Float64Array,
  { generator, weights }: GuardOptions,
): number[] {
  const [count, unit] = [members.length, unitOf(targets)];
  // The squared error of any blend is a quadratic form in the residuals' products, which add over rows.
  const blocks = Array.from(
    { length: Math.min(MOST_BLOCKS, targets.length) },
    () => new Float64Array(count ** 2),
  );
  targets.forEach((target, row) => {
    const residuals = members.map((member) => (member[row] - target) / unit);
    const [products, weight] = [blocks[row % blocks.length], weights?.[row] ?? 1];
    for (let i = 0; i < count; i++) {
      for (let j = 0; j < count; j++) products[i * count + j] += weight * residuals[i] * residuals[j];
    }
  });

  const errors = members.map((_, i) => blocks.reduce((total, block) => total + block[i * count + i], 0));
  const shares = members.map(() => 0);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    const products = new Float64Array(count ** 2);
    for (let drawn = 0; drawn < blocks.length; drawn++) {
      const block = blocks[generator.integer(blocks.length)];
      for (let i = 0; i < products.length; i++) products[i] += block[i];
    }
    const pool = drawPool(errors, GOOD, targets.length, generator);
    const overlap = members.map((_, member): number => (pool.includes(member) ? 0 : Infinity));
    for (let round = 0; round < ROUNDS; round++) {
      const rises = overlap.map((shared, i) => 2 * shared + products[i * count + i]);
      const pick = rises.indexOf(Math.min(...rises));
      shares[pick] += 1 / (RESAMPLES * ROUNDS);
      for (let i = 0; i < count; i++) overlap[i] += products[pick * count + i];
    }
  }
  return shares;
}

/** The members that one resample is offered, of which one has an error within the factor `good` of the lowest. */
export function drawPool(errors: number[], good: number, rows: number, generator: Generator): number[] {
  // One member alone would be picked whatever its error.
  const offered = Math.max(2, Math.ceil(errors.length * Math.min(1, 0.3 + rows / 1000)));
  const order = [...generator.permutation(errors.length)];
  const firstGood = order.find((member) => errors[member] <= good * Math.min(...errors));
  return order.filter((member, place) => place < offered || member === firstGood);
}
