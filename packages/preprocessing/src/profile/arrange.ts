/**
 * Puts each column's typical cells into rows, so that the columns go together as they did in training. In a random
 * order, 16 rows would have correlations of ±0.25 by chance, and lose the real ones.
 *
 * With a kernel k_j for each column, the squared errors in the covariances of column j with all earlier ones sum to
 *
 *     mean_{b,b′} k_j(b, b′) G(b, b′) − 2 mean_{b,x} k_j(b, x) G(b, x) + constant,   G = Σ_{i<j} k_i
 *
 * over background rows b and training rows x. Cells are swapped for as long as that falls.
 */
import { type Column, createGenerator, deviation, mean, selectRows, type Table } from "@quantab/core";
import { BACKGROUND_ROWS } from "./profile.js";

const MOST_ROWS = 2000;
/** Swaps soon come to a halt, so they begin from this many orders. */
const STARTS = 8;
/** In deviations. A wild value must not decide a covariance. */
const FARTHEST = 3;

/** The same cells for each column, in the order of the background's rows. */
export function arrange(table: Table, cells: readonly (readonly number[])[]): number[][] {
  const generator = createGenerator("background");
  const sample = selectRows(table, generator.permutation(table.rows).subarray(0, MOST_ROWS));
  const zeros = (length: number): Float64Array[] =>
    Array.from({ length: BACKGROUND_ROWS }, () => new Float64Array(length));
  // G, among the background's rows and from each to the sample's.
  const [within, across] = [zeros(BACKGROUND_ROWS), zeros(sample.rows)];

  return sample.columns.map((column, position) => {
    const own = cells[position];
    const kernel = kernelOf(column);
    const values = Float64Array.from(column.kind === "text" ? column.codes : column.values);
    const toRows = own.map((cell) => values.map((value) => kernel(cell, value)));
    const toCells = own.map((cell) => own.map((other) => kernel(cell, other)));
    const pulls = across.map((sums) => toRows.map((likeness) => dot(sums, likeness) / sample.rows));
    const cost = (order: Int32Array): number => {
      let total = 0;
      for (let a = 0; a < BACKGROUND_ROWS; a++) {
        total -= 2 * BACKGROUND_ROWS * pulls[a][order[a]];
        for (let b = 0; b < BACKGROUND_ROWS; b++) total += toCells[order[a]][order[b]] * within[a][b];
      }
      return total;
    };
    const order = Array.from({ length: STARTS }, () =>
      descend(generator.permutation(BACKGROUND_ROWS), cost),
    ).reduce((best, other) => (cost(other) < cost(best) ? other : best));
    for (const [row, cell] of order.entries()) {
      for (let b = 0; b < BACKGROUND_ROWS; b++) within[row][b] += toCells[cell][order[b]];
      for (let x = 0; x < sample.rows; x++) across[row][x] += toRows[cell][x];
    }
    return Array.from(order, (cell) => own[cell]);
  });
}

/** The product of two cells' standardised values, or of their labels' centred indicators. */
function kernelOf(column: Column): (a: number, b: number) => number {
  if (column.kind === "text") {
    const shares = new Float64Array(column.levels.length + 1);
    for (const code of column.codes) shares[code + 1] += 1 / column.codes.length;
    const alike = dot(shares, shares);
    return (a, b) => (Number(a === b) - shares[a + 1] - shares[b + 1] + alike) / Math.max(1 - alike, 0.01);
  }
  const known = column.values.filter((value) => !Number.isNaN(value));
  const [centre, scale] = [mean(known), deviation(known)];
  const score = (value: number): number =>
    Math.min(Math.max((value - centre) / scale || 0, -FARTHEST), FARTHEST);
  return (a, b) => score(a) * score(b);
}

function descend(order: Int32Array, cost: (order: Int32Array) => number): Int32Array {
  let [least, before] = [cost(order), Infinity];
  while (least < before) {
    before = least;
    for (let a = 0; a < order.length; a++) {
      for (let b = 0; b < a; b++) {
        [order[a], order[b]] = [order[b], order[a]];
        const swapped = cost(order);
        if (swapped < least - 1e-9) least = swapped;
        else [order[a], order[b]] = [order[b], order[a]];
      }
    }
  }
  return order;
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
