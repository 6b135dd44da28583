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

const MOST_ROWS = 2000;
/** In deviations. A wild value must not decide a covariance. */
const FARTHEST = 3;

/** The same cells for each column, in the order of the background's rows. */
export function arrange(table: Table, cells: readonly (readonly number[])[]): number[][] {
  const size = cells[0]?.length ?? 0;
  const generator = createGenerator("background");
  const sample = selectRows(table, generator.permutation(table.rows).subarray(0, MOST_ROWS));
  const zeros = (length: number): Float64Array[] =>
    Array.from({ length: size }, () => new Float64Array(length));
  // G, among the background's rows and from each to the sample's.
  const [within, across] = [zeros(size), zeros(sample.rows)];

  return sample.columns.map((column, position) => {
    const own = cells[position];
    const kernel = kernelOf(column);
    const values = Float64Array.from(column.kind === "text" ? column.codes : column.values);
    const toRows = own.map((cell) => values.map((value) => kernel(cell, value)));
    const toCells = own.map((cell) => own.map((other) => kernel(cell, other)));
    const pulls = across.map((sums) => toRows.map((likeness) => dot(sums, likeness) / sample.rows));
    const order = generator.permutation(size);
    /** What the sum gains, times size², if rows a and b swap their cells. */
    const rise = (a: number, b: number): number => {
      const [p, q] = [order[a], order[b]];
      let total = (toCells[q][q] - toCells[p][p]) * (within[a][a] - within[b][b]);
      for (let c = 0; c < size; c++) {
        if (c !== a && c !== b)
          total += 2 * (toCells[q][order[c]] - toCells[p][order[c]]) * (within[a][c] - within[b][c]);
      }
      return total - 2 * size * (pulls[a][q] - pulls[a][p] + pulls[b][p] - pulls[b][q]);
    };
    descend(order, rise);
    for (const [row, cell] of order.entries()) {
      for (let b = 0; b < size; b++) within[row][b] += toCells[cell][order[b]];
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

function descend(order: Int32Array, rise: (a: number, b: number) => number): void {
  for (let hasSwapped = true; hasSwapped; ) {
    hasSwapped = false;
    for (let a = 0; a < order.length; a++) {
      for (let b = 0; b < a; b++) {
        if (!(rise(a, b) < -1e-6)) continue;
        [order[a], order[b]] = [order[b], order[a]];
        hasSwapped = true;
      }
    }
  }
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}
