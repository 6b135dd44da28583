/** Kernels that add many values into one. All add in float64 and in index order, so no row depends on another. */
import { type Shape, sizeOf } from "../shape.js";
import type { Kernel, Values } from "./kernel.js";

export function reduce(op: "sum" | "max", shape: Shape, from: number, to: number): Kernel {
  const [length, inner] = [sizeOf(shape.slice(from, to)), sizeOf(shape.slice(to))];
  return (out, [x]) => {
    for (let o = 0; o < out.length; o++) {
      const start = (o - (o % inner)) * length + (o % inner);
      const end = start + length * inner;
      let total = op === "sum" ? 0 : -Infinity;
      if (op === "sum") for (let i = start; i < end; i += inner) total += x[i];
      else for (let i = start; i < end; i += inner) total = Math.max(total, x[i]);
      out[o] = total;
    }
  };
}

export function matmul(left: Shape, right: Shape): Kernel {
  const [m, k] = left.slice(-2);
  const n = right[right.length - 1];
  const rows = sizeOf(left.slice(0, -1));
  const totals = new Float64Array(n);
  return (out, [a, b]) => {
    for (let row = 0; row < rows; row++) {
      multiplyRow(totals, a, row * k, k, b, Math.floor(row / m) * k * n);
      out.set(totals, row * n);
    }
  };
}

/** totals = a[first … first + k) × the [k, n] matrix at b[start …], four of its rows at a time. */
function multiplyRow(
  totals: Float64Array,
  a: Values,
  first: number,
  k: number,
  b: Values,
  start: number,
): void {
  const n = totals.length;
  totals.fill(0);
  let p = 0;
  for (; p + 4 <= k; p += 4) {
    const a0 = a[first + p];
    const a1 = a[first + p + 1];
    const a2 = a[first + p + 2];
    const a3 = a[first + p + 3];
    const r0 = start + p * n;
    const r1 = r0 + n;
    const r2 = r1 + n;
    const r3 = r2 + n;
    for (let j = 0; j < n; j++)
      totals[j] += a0 * b[r0 + j] + a1 * b[r1 + j] + a2 * b[r2 + j] + a3 * b[r3 + j];
  }
  for (; p < k; p++) {
    for (let j = 0; j < n; j++) totals[j] += a[first + p] * b[start + p * n + j];
  }
}
