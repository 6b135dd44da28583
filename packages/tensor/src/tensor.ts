/**
 * The tensor that plugins are written over. Its methods compute nothing: each checks shapes and records a
 * node. Gradients are in `gradients.ts`, and functions of several tensors in `operations.ts`.
 */
import type { BinaryOp, Construct, DataType, HostTensor, Node, Primitive, UnaryOp } from "./node.js";
import {
  axisOf,
  broadcastShapes,
  checkShape,
  type Shape,
  ShapeError,
  sameShape,
  showShape,
  sizeOf,
} from "./shape.js";

/** Numbers nested to any depth. */
export type Nested = number | readonly Nested[];

/** A tensor, or literal values that stand for a constant one. */
export type TensorLike = Tensor | Nested | HostTensor["data"];

/** One axis or several; negative ones count from the end. */
export type Axes = number | readonly number[];

/** A symbolic array of known shape. Arithmetic broadcasts as in NumPy. */
export class Tensor {
  /** @internal */
  readonly node: Node;

  /** @internal */
  constructor(node: Node) {
    this.node = node;
  }

  /** The length of each axis. */
  get shape(): Shape {
    return this.node.shape;
  }
  /** The type of the elements. Arithmetic needs float32; int32 is for indices. */
  get dtype(): DataType {
    return this.node.dtype;
  }
  /** The length of one axis, which may count from the end. */
  length(axis: number): number {
    return this.shape[axisOf(axis, this.shape)];
  }

  /** x + y */
  add(other: TensorLike): Tensor {
    return elementwise("add", this, other);
  }
  /** x − y */
  sub(other: TensorLike): Tensor {
    return elementwise("sub", this, other);
  }
  /** x · y */
  mul(other: TensorLike): Tensor {
    return elementwise("mul", this, other);
  }
  /** x / y */
  div(other: TensorLike): Tensor {
    return elementwise("div", this, other);
  }
  /** The larger of x and y. At a tie the gradient goes to y. */
  maximum(other: TensorLike): Tensor {
    return elementwise("maximum", this, other);
  }
  /** The smaller of x and y. At a tie the gradient goes to y. */
  minimum(other: TensorLike): Tensor {
    return elementwise("minimum", this, other);
  }
  /** 1 where x < y, else 0. */
  less(other: TensorLike): Tensor {
    return elementwise("less", this, other);
  }
  /** 1 where x > y, else 0. */
  greater(other: TensorLike): Tensor {
    return elementwise("less", other, this);
  }
  /** 1 where x = y, else 0. */
  equal(other: TensorLike): Tensor {
    return elementwise("equal", this, other);
  }
  /** `yes` where this is not 0, else `no`. */
  select(yes: TensorLike, no: TensorLike): Tensor {
    return elementwise("select", this, yes, no);
  }

  /** −x */
  neg(): Tensor {
    return elementwise("neg", this);
  }
  /** |x| */
  abs(): Tensor {
    return elementwise("abs", this);
  }
  /** −1, 0 or 1. */
  sign(): Tensor {
    return elementwise("sign", this);
  }
  /** ⌊x⌋ */
  floor(): Tensor {
    return elementwise("floor", this);
  }
  /** √x */
  sqrt(): Tensor {
    return elementwise("sqrt", this);
  }
  /** eˣ */
  exp(): Tensor {
    return elementwise("exp", this);
  }
  /** ln x */
  log(): Tensor {
    return elementwise("log", this);
  }
  /** ln(1 + x), accurate near 0. */
  log1p(): Tensor {
    return elementwise("log1p", this);
  }
  /** The hyperbolic tangent. */
  tanh(): Tensor {
    return elementwise("tanh", this);
  }
  /** The error function. */
  erf(): Tensor {
    return elementwise("erf", this);
  }
  /** The sine, of radians. */
  sin(): Tensor {
    return elementwise("sin", this);
  }
  /** The cosine, of radians. */
  cos(): Tensor {
    return elementwise("cos", this);
  }
  /** x² */
  square(): Tensor {
    return this.mul(this);
  }
  /** max(x, 0) */
  relu(): Tensor {
    return this.maximum(0);
  }
  /** x, held between two bounds. */
  clamp(low: TensorLike, high: TensorLike): Tensor {
    return this.maximum(low).minimum(high);
  }
  /** Indices as numbers; exact up to 2²⁴. */
  toFloat(): Tensor {
    return this.dtype === "float32" ? this : record({ op: "toFloat" }, [this], this.shape, "float32");
  }
  /** Numbers as indices, truncated towards zero. */
  toInt(): Tensor {
    return this.dtype === "int32" ? this : record({ op: "toInt" }, [this], this.shape, "int32");
  }
  /** The same values, as a constant for differentiation. */
  stopGradient(): Tensor {
    return record({ op: "custom", backward: () => [] }, [this], this.shape);
  }

  /** The sum over some axes, or all. `keep` leaves them in the shape, with length 1. */
  sum(axes?: Axes, keep = false): Tensor {
    return reduce("sum", this, axes, keep);
  }
  /** The mean; arguments as for {@link Tensor.sum}. */
  mean(axes?: Axes, keep = false): Tensor {
    const total = this.sum(axes, keep);
    return total.mul(sizeOf(total.shape) / sizeOf(this.shape));
  }
  /** The largest value; arguments as for {@link Tensor.sum}. Ties share the gradient. */
  max(axes?: Axes, keep = false): Tensor {
    return reduce("max", this, axes, keep);
  }
  /** The smallest value; arguments as for {@link Tensor.sum}. */
  min(axes?: Axes, keep = false): Tensor {
    return this.neg().max(axes, keep).neg();
  }

  /** The same elements in another shape. One length may be −1, for whatever is left. */
  reshape(shape: Shape): Tensor {
    const rest = sizeOf(this.shape) / sizeOf(shape.filter((length) => length !== -1));
    const resolved = shape.map((length) => (length === -1 ? rest : length));
    if (sizeOf(resolved) !== sizeOf(this.shape) || !resolved.every(Number.isInteger)) {
      throw new ShapeError(`Cannot reshape ${showShape(this.shape)} to ${showShape(shape)}.`);
    }
    return sameShape(resolved, this.shape) ? this : record({ op: "reshape" }, [this], checkShape(resolved));
  }
  /** Inserts an axis of length 1, so that it is `axis` of the result. */
  expand(axis: number): Tensor {
    return this.reshape(this.shape.toSpliced(axisOf(axis, [...this.shape, 1]), 0, 1));
  }
  /** Repeats along new leading axes and axes of length 1. */
  broadcast(shape: Shape): Tensor {
    if (!sameShape(broadcastShapes("broadcast", [this.shape, checkShape(shape)]), shape)) {
      throw new ShapeError(`Cannot broadcast ${showShape(this.shape)} to ${showShape(shape)}.`);
    }
    return sameShape(shape, this.shape) ? this : record({ op: "broadcast" }, [this], shape);
  }
  /** Axis i of the result is axis `order[i]` of this. With no order, swaps the last two. */
  transpose(order?: readonly number[]): Tensor {
    const rank = this.shape.length;
    const swapped = this.shape.map((_, axis) => (axis < rank - 2 ? axis : 2 * rank - 3 - axis));
    const axes = (order ?? swapped).map((axis) => axisOf(axis, this.shape));
    if (axes.length !== rank || new Set(axes).size !== rank) {
      throw new ShapeError(`${showShape(axes)} is no order of the axes of ${showShape(this.shape)}.`);
    }
    if (axes.every((axis, i) => axis === i)) return this;
    const shape = axes.map((axis) => this.shape[axis]);
    return record({ op: "transpose", order: axes }, [this], shape);
  }
  /** Positions `start` ≤ i < `end` along one axis. Negative positions count from the end. */
  slice(axis: number, start: number, end: number = this.length(axis)): Tensor {
    const along = axisOf(axis, this.shape);
    const length = this.shape[along];
    const [from, to] = [start, end].map((position) => (position < 0 ? position + length : position));
    if (!(from >= 0 && from <= to && to <= length)) {
      throw new ShapeError(`Axis ${axis} of ${showShape(this.shape)} has no slice ${start} to ${end}.`);
    }
    if (to - from === length) return this;
    const shape = checkShape(this.shape.with(along, to - from));
    return record({ op: "slice", axis: along, start: from }, [this], shape);
  }
  /** One position along an axis, which is dropped. */
  at(axis: number, position: number): Tensor {
    const start = position < 0 ? position + this.length(axis) : position;
    return this.slice(axis, start, start + 1).reshape(this.shape.toSpliced(axis, 1));
  }
  /** Rows of this [R, …rest] by int32 index: […indices, …rest]. */
  gather(indices: Tensor): Tensor {
    expectType("gather's index", indices, "int32");
    axisOf(0, this.shape);
    return record({ op: "gather" }, [this, indices], [...indices.shape, ...this.shape.slice(1)]);
  }
  /** The int32 positions that sort the last axis upwards. Ties keep their order. */
  argsort(): Tensor {
    expectType("argsort", this, "float32");
    axisOf(-1, this.shape);
    return record({ op: "argsort" }, [this], this.shape, "int32");
  }

  /** […, M, K] × […, K, N] → […, M, N]. The leading axes broadcast. */
  matmul(other: TensorLike): Tensor {
    const right = tensor(other);
    for (const side of [this, right]) expectType("matmul", side, "float32");
    if (this.shape.length < 2 || right.shape.length < 2 || this.length(-1) !== right.length(-2)) {
      throw new ShapeError(`Cannot multiply ${showShape(this.shape)} by ${showShape(right.shape)}.`);
    }
    const [m, k, n] = [this.length(-2), this.length(-1), right.length(-1)];
    const batch = broadcastShapes("matmul", [this.shape.slice(0, -2), right.shape.slice(0, -2)]);
    if (sizeOf(right.shape.slice(0, -2)) === 1) {
      // One shared matrix makes one tall product, and so does its gradient.
      const rows = sizeOf(batch) * m;
      const product = record({ op: "matmul" }, [this.reshape([rows, k]), right.reshape([k, n])], [rows, n]);
      return product.reshape([...batch, m, n]);
    }
    const sides = [this.broadcast([...batch, m, k]), right.broadcast([...batch, k, n])];
    return record({ op: "matmul" }, sides, [...batch, m, n]);
  }
}

/**
 * A constant from literal values. An `Int32Array` gives int32. A tensor passes through.
 *
 * @example tensor([[1, 2], [3, 4]]); tensor(new Float32Array(6), [2, 3]);
 */
export function tensor(values: TensorLike, shape?: Shape): Tensor {
  if (typeof values === "object" && "node" in values) return shape ? values.reshape(shape) : values;
  const typed = ArrayBuffer.isView(values);
  const data = typed ? values : Float64Array.from(([values] as unknown[]).flat(Infinity) as number[]);
  const found = shape ?? (typed ? [data.length] : nestedShape(values));
  if (sizeOf(found) !== data.length) {
    throw new ShapeError(`${data.length} values do not fill the shape ${showShape(found)}.`);
  }
  return record({ op: "constant", data }, [], found, data instanceof Int32Array ? "int32" : "float32");
}

function nestedShape(values: Nested): number[] {
  if (typeof values === "number") return [];
  if (!Array.isArray(values)) throw new ShapeError(`Expected a tensor or numbers, not ${String(values)}.`);
  const [first = [], ...others] = values.map(nestedShape);
  const odd = others.find((shape) => !sameShape(shape, first));
  if (odd) throw new ShapeError(`The rows are uneven: ${showShape(first)} beside ${showShape(odd)}.`);
  return [values.length, ...first];
}

export function record(
  operation: Primitive | Construct,
  inputs: readonly Tensor[],
  shape: Shape,
  dtype: DataType = inputs[0].dtype,
): Tensor {
  return new Tensor({ ...operation, inputs: inputs.map((input) => input.node), shape, dtype });
}

export function expectType(what: string, value: Tensor, dtype: DataType): void {
  if (value.dtype === dtype) return;
  const remedy = dtype === "int32" ? "toInt" : "toFloat";
  throw new ShapeError(`${what} needs ${dtype}, not ${value.dtype}. Convert it with .${remedy}().`);
}

function elementwise(op: UnaryOp | BinaryOp | "select", ...operands: TensorLike[]): Tensor {
  const inputs = operands.map((operand) => tensor(operand));
  for (const input of inputs) expectType(op, input, "float32");
  const shapes = inputs.map((input) => input.shape);
  return record({ op } as Primitive, inputs, broadcastShapes(op, shapes));
}

function reduce(op: "sum" | "max", value: Tensor, axes: Axes | undefined, keep: boolean): Tensor {
  expectType(op, value, "float32");
  const chosen = new Set([axes ?? [...value.shape.keys()]].flat().map((axis) => axisOf(axis, value.shape)));
  let result = value;
  // One node for each run of neighbouring axes, so that an engine sees only [outer, reduced, inner].
  for (let from = 0; from < value.shape.length; from++) {
    let to = from;
    while (chosen.has(to)) to++;
    if (sizeOf(value.shape.slice(from, to)) !== 1) {
      const shape = result.shape.map((length, axis) => (axis >= from && axis < to ? 1 : length));
      result = record({ op, from, to }, [result], shape);
    }
    from = to;
  }
  return keep ? result : result.reshape(value.shape.filter((_, axis) => !chosen.has(axis)));
}
