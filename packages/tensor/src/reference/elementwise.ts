/** Elementwise kernels. Each operation has a loop of its own, since a callback would not be inlined. */
import { erf } from "../erf.js";
import type { BinaryOp, UnaryOp } from "../node.js";
import { type Shape, sizeOf, stridesOf } from "../shape.js";
import { type Kernel, rowsOf, type StridedRows, type Values } from "./kernel.js";

const ORIGIN = /* @__PURE__ */ new Int32Array(1);

export function unary(op: UnaryOp): Kernel {
  return (out, [x]) => applyUnary(op, out, x);
}

// biome-ignore format: a table reads best with one line for each entry.
function applyUnary(op: UnaryOp, out: Values, x: Values): void {
  const n = out.length;
  switch (op) {
    case "neg": for (let i = 0; i < n; i++) out[i] = -x[i]; break;
    case "abs": for (let i = 0; i < n; i++) out[i] = Math.abs(x[i]); break;
    case "sign": for (let i = 0; i < n; i++) out[i] = Math.sign(x[i]); break;
    case "floor": for (let i = 0; i < n; i++) out[i] = Math.floor(x[i]); break;
    case "sqrt": for (let i = 0; i < n; i++) out[i] = Math.sqrt(x[i]); break;
    case "exp": for (let i = 0; i < n; i++) out[i] = Math.exp(x[i]); break;
    case "log": for (let i = 0; i < n; i++) out[i] = Math.log(x[i]); break;
    case "log1p": for (let i = 0; i < n; i++) out[i] = Math.log1p(x[i]); break;
    case "tanh": for (let i = 0; i < n; i++) out[i] = Math.tanh(x[i]); break;
    case "erf": for (let i = 0; i < n; i++) out[i] = erf(x[i]); break;
    case "sin": for (let i = 0; i < n; i++) out[i] = Math.sin(x[i]); break;
    case "cos": for (let i = 0; i < n; i++) out[i] = Math.cos(x[i]); break;
    case "toFloat": case "toInt": out.set(x); // The array's type converts.
  }
}

export function binary(op: BinaryOp, shape: Shape, operands: readonly Shape[]): Kernel {
  const { count, length, starts, steps } = broadcastRows(shape, operands);
  const [[first, second], [di, dj]] = [starts, steps];
  // biome-ignore format: a table reads best with one line for each entry.
  return (out, [x, y]) => {
    for (let row = 0, o = 0; row < count; row++) {
      const end = o + length;
      let i = first[row];
      let j = second[row];
      switch (op) {
        case "add": for (; o < end; o++, i += di, j += dj) out[o] = x[i] + y[j]; break;
        case "sub": for (; o < end; o++, i += di, j += dj) out[o] = x[i] - y[j]; break;
        case "mul": for (; o < end; o++, i += di, j += dj) out[o] = x[i] * y[j]; break;
        case "div": for (; o < end; o++, i += di, j += dj) out[o] = x[i] / y[j]; break;
        case "maximum": for (; o < end; o++, i += di, j += dj) out[o] = Math.max(x[i], y[j]); break;
        case "minimum": for (; o < end; o++, i += di, j += dj) out[o] = Math.min(x[i], y[j]); break;
        case "less": for (; o < end; o++, i += di, j += dj) out[o] = x[i] < y[j] ? 1 : 0; break;
        case "equal": for (; o < end; o++, i += di, j += dj) out[o] = x[i] === y[j] ? 1 : 0;
      }
    }
  };
}

export function select(shape: Shape, operands: readonly Shape[]): Kernel {
  const { count, length, starts, steps } = broadcastRows(shape, operands);
  return (out, [condition, yes, no]) => {
    for (let row = 0, o = 0; row < count; row++) {
      for (let i = 0; i < length; i++, o++) {
        const chosen = condition[starts[0][row] + i * steps[0]] !== 0;
        out[o] = chosen ? yes[starts[1][row] + i * steps[1]] : no[starts[2][row] + i * steps[2]];
      }
    }
  };
}

/** Most operands are whole or a single number. They make one row, which is far quicker to plan. */
function broadcastRows(shape: Shape, operands: readonly Shape[]): StridedRows {
  const length = sizeOf(shape);
  const sizes = operands.map(sizeOf);
  if (sizes.every((size) => size === length || size === 1))
    return {
      count: 1,
      length,
      starts: sizes.map(() => ORIGIN),
      steps: sizes.map((size) => Number(size > 1)),
    };
  return rowsOf(
    shape,
    operands.map((operand) => stridesOf(operand, shape)),
  );
}
