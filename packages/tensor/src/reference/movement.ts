/** Kernels that move values without changing them. */
import { type Shape, sizeOf } from "../shape.js";
import { type Kernel, rowsOf } from "./kernel.js";

/** Reads the operand from `offset` with any strides: a broadcast, a transpose or a slice. */
export function strided(shape: Shape, strides: readonly number[], offset = 0): Kernel {
  const { count, length, starts, steps } = rowsOf(shape, [strides]);
  const [[start], [step]] = [starts, steps];
  if (count === 1 && step === 1) return (out, [x]) => out.set(x.subarray(offset, offset + length));
  return (out, [x]) => {
    for (let row = 0, o = 0; row < count; row++) {
      for (let i = offset + start[row], end = o + length; o < end; o++, i += step) out[o] = x[i];
    }
  };
}

export function concat(axis: number, operands: readonly Shape[]): Kernel {
  const widths = operands.map((shape) => sizeOf(shape.slice(axis)));
  return (out, parts) => {
    for (let row = 0, o = 0; o < out.length; row++) {
      for (let part = 0; part < parts.length; part++) {
        const values = parts[part];
        for (let i = row * widths[part], end = o + widths[part]; o < end; ) out[o++] = values[i++];
      }
    }
  };
}

export function gather([rows, ...rest]: Shape): Kernel {
  const width = sizeOf(rest);
  return (out, [table, indices]) => {
    for (let i = 0, o = 0; i < indices.length; i++) {
      const start = checkIndex(indices[i], rows) * width;
      for (let j = 0; j < width; j++) out[o++] = table[start + j];
    }
  };
}

export function scatterAdd([rows, ...rest]: Shape): Kernel {
  const width = sizeOf(rest);
  return (out, [values, indices]) => {
    out.fill(0);
    for (let i = 0; i < indices.length; i++) {
      const start = checkIndex(indices[i], rows) * width;
      for (let j = 0; j < width; j++) out[start + j] += values[i * width + j];
    }
  };
}

export function argsort(length: number): Kernel {
  const positions = Array.from({ length }, (_, i) => i);
  return (out, [x]) => {
    for (let start = 0; start < out.length; start += length) {
      const order = positions.toSorted((i, j) => x[start + i] - x[start + j] || 0);
      out.set(order, start);
    }
  };
}

function checkIndex(index: number, rows: number): number {
  if (index >= 0 && index < rows) return index;
  throw new RangeError(`The index ${index} is out of range for ${rows} rows.`);
}
