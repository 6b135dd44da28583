/**
 * The matrix product, in tiles whose sums stay in registers. Every tile adds its terms in float64 and in index
 * order, so a row has the same bits whichever tile it falls in.
 */
import { type Shape, sizeOf } from "../shape.js";
import type { Kernel, Values } from "./kernel.js";

/** Fills the tile at out[o] from the rows at a[i] and the columns at b[j]. Rows are k long in a, and n in the others. */
type Tile = (
  out: Values,
  o: number,
  a: Values,
  i: number,
  b: Values,
  j: number,
  k: number,
  n: number,
) => void;

/** If the right factor is known to be `finite`, a lone row passes over its zeros, as half of those after a ReLU are. */
export function matmul(left: Shape, right: Shape, finite = false): Kernel {
  const [m, k] = left.slice(-2);
  const n = right[right.length - 1];
  const rows = sizeOf(left.slice(0, -1));
  const terms = { count: 0, factors: new Float64Array(k), starts: new Int32Array(k) };
  return (out, [a, b]) => {
    for (let row = 0; row < rows; ) {
      const matrix = Math.floor(row / m) * k * n;
      const height = (row % m) + 3 <= m ? 3 : 1;
      let j = 0;
      if (height === 3) for (; j + 4 <= n; j += 4) tile3x4(out, row * n + j, a, row * k, b, matrix + j, k, n);
      else if (n >= 8) {
        listTerms(terms, a, row * k, n, finite);
        for (; j + 8 <= n; j += 8) tile1x8(out, row * n + j, terms, b, matrix + j);
      }
      for (const end = row + height; row < end; row++) {
        for (let rest = j; rest < n; rest++) tile1x1(out, row * n + rest, a, row * k, b, matrix + rest, k, n);
      }
    }
  };
}

/** The values of one row of a, each with where the row of b that it multiplies starts. */
type Terms = { count: number; readonly factors: Float64Array; readonly starts: Int32Array };

function listTerms(terms: Terms, a: Values, i: number, n: number, skipsZeros: boolean): void {
  const { factors, starts } = terms;
  let count = 0;
  for (let term = 0; term < factors.length; term++) {
    factors[count] = a[i + term];
    starts[count] = term * n;
    count += +(a[i + term] !== 0) | +!skipsZeros;
  }
  terms.count = count;
}

const tile1x1: Tile = (out, o, a, i, b, j, k, n) => {
  let sum = 0;
  for (const end = i + k; i < end; i++, j += n) sum += a[i] * b[j];
  out[o] = sum;
};

// biome-ignore format: the sums are laid out as the tile is.
const tile1x8 = (out: Values, o: number, { count, factors, starts }: Terms, b: Values, first: number): void => {
  let s0 = 0, s1 = 0, s2 = 0, s3 = 0, s4 = 0, s5 = 0, s6 = 0, s7 = 0;
  for (let term = 0; term < count; term++) {
    // The mask changes no index that memory allows, and tells V8 that adding to it cannot overflow.
    const x = factors[term], j = (first + starts[term]) & 0x3fffffff;
    s0 += x * b[j];     s1 += x * b[j + 1]; s2 += x * b[j + 2]; s3 += x * b[j + 3];
    s4 += x * b[j + 4]; s5 += x * b[j + 5]; s6 += x * b[j + 6]; s7 += x * b[j + 7];
  }
  out[o] = s0;     out[o + 1] = s1; out[o + 2] = s2; out[o + 3] = s3;
  out[o + 4] = s4; out[o + 5] = s5; out[o + 6] = s6; out[o + 7] = s7;
};

// biome-ignore format: the sums are laid out as the tile is.
const tile3x4: Tile = (out, o, a, i, b, j, k, n) => {
  let r0 = 0, r1 = 0, r2 = 0, r3 = 0;
  let s0 = 0, s1 = 0, s2 = 0, s3 = 0;
  let t0 = 0, t1 = 0, t2 = 0, t3 = 0;
  for (const end = i + k; i < end; i++, j += n) {
    const x = a[i], y = a[i + k], z = a[i + 2 * k];
    const b0 = b[j], b1 = b[j + 1], b2 = b[j + 2], b3 = b[j + 3];
    r0 += x * b0; r1 += x * b1; r2 += x * b2; r3 += x * b3;
    s0 += y * b0; s1 += y * b1; s2 += y * b2; s3 += y * b3;
    t0 += z * b0; t1 += z * b1; t2 += z * b2; t3 += z * b3;
  }
  out[o] = r0;         out[o + 1] = r1;         out[o + 2] = r2;         out[o + 3] = r3;
  out[o + n] = s0;     out[o + n + 1] = s1;     out[o + n + 2] = s2;     out[o + n + 3] = s3;
  out[o + 2 * n] = t0; out[o + 2 * n + 1] = t1; out[o + 2 * n + 2] = t2; out[o + 2 * n + 3] = t3;
};
