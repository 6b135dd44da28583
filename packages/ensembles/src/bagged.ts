import { type Generator, takeRows } from "@quantab/core";
import { drawPool } from "./guarded.js";
import { type ErrorOf, greedy } from "./reducers.js";

const RESAMPLES = 24;
const ROUNDS = 8;
/** A resample has at most about this many values of each member, so that its cost does not grow with the table. */
const MOST_VALUES = 12_000;
/** A member is good if its error is within this factor of the lowest. */
const GOOD = 1.1;

/**
 * What `guardedGreedy` does for squared error, for any error: the mean of greedy selections on bootstrap resamples,
 * each offered only some of the members where rows are few.
 *
 * @param members Each is [rows, width].
 * @param errorOn The error of values for the given rows, in that order.
 */
export function baggedGreedy(
  members: readonly Float64Array[],
  rows: number,
  errorOn: (rows: Int32Array) => ErrorOf,
  generator: Generator,
): number[] {
  const width = members[0].length / rows;
  const errors = members.map(errorOn(new Int32Array(rows).map((_, row) => row)));
  const size = Math.min(rows, Math.ceil(MOST_VALUES / Math.sqrt(width)));
  const shares = members.map(() => 0);
  for (let resample = 0; resample < RESAMPLES; resample++) {
    const drawn = Int32Array.from({ length: size }, () => generator.integer(rows));
    const pool = drawPool(errors, GOOD, rows, generator);
    const sampled = pool.map((member) => takeRows(members[member], drawn, width));
    greedy(sampled, errorOn(drawn), { rounds: ROUNDS, replacement: true }).forEach((share, i) => {
      shares[pool[i]] += share / RESAMPLES;
    });
  }
  return shares;
}
