/** Sums and maxima. Sums add in float64 and in index order, so no row depends on another. */
import { type Shape, sizeOf } from "../shape.js";
import type { Kernel } from "./kernel.js";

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
