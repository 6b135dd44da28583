/** Ways to group rows by their uncertainty. */
import { countBelow, DataError, quantileOfSorted } from "@quantab/core";

/** Refuses anything but `rows` finite numbers. `what` is a plural noun, such as "test predictions". */
export function checkValues(what: string, values: Float64Array, rows: number): void {
  if (values.length !== rows) {
    throw new DataError(`There are ${values.length} ${what} for ${rows} rows.`, { code: "bad_length" });
  }
  const row = values.findIndex((value) => !Number.isFinite(value));
  if (row >= 0) {
    throw new DataError(`The ${what} must be finite, but row ${row + 1} has ${values[row]}.`, {
      code: "not_finite",
      row: row + 1,
    });
  }
}

/** Row positions from the least value to the greatest. */
function risingOrder(values: Float64Array): Int32Array {
  return Int32Array.from(values.keys()).sort((a, b) => values[a] - values[b]);
}

/** Consecutive slices of the rising order: 20 of equal size, or fewer so that each has 10 rows. */
export function equalBins(values: Float64Array): Int32Array[] {
  const order = risingOrder(values);
  const count = Math.max(1, Math.min(20, Math.floor(order.length / 10)));
  const edge = (bin: number): number => Math.round((bin * order.length) / count);
  return Array.from({ length: count }, (_, bin) => order.subarray(edge(bin), edge(bin + 1)));
}

/** The function that sorts any rows into `count` cohorts, cut at the k / count quantiles of `values`. */
export function cutAtQuantiles(values: Float64Array, count: number): (rows: Float64Array) => Int32Array {
  const sorted = values.toSorted();
  const thresholds = Array.from({ length: count - 1 }, (_, k) => quantileOfSorted(sorted, (k + 1) / count));
  return (rows) => Int32Array.from(rows, (value) => countBelow(thresholds, value));
}

/** The sum of `values` in each of `count` groups. */
export function sumByGroup(values: Float64Array, groups: Int32Array, count: number): Float64Array {
  const sums = new Float64Array(count);
  for (let row = 0; row < values.length; row++) sums[groups[row]] += values[row];
  return sums;
}
