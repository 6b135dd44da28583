/** Tensors from nothing, and functions that join, index or sort them. */
import type { DataType } from "./node.js";
import { axisOf, checkShape, type Shape, ShapeError, sameShape, showShape, sizeOf } from "./shape.js";
import { expectType, record, type Tensor, tensor } from "./tensor.js";

/** A value that each step of a run is given. */
export function input(name: string, shape: Shape, dtype: DataType = "float32"): Tensor {
  return record({ op: "input", name }, [], checkShape(shape), dtype);
}

/** A value that stays on the engine. */
export function variable(name: string, shape: Shape, dtype: DataType = "float32"): Tensor {
  return record({ op: "variable", name }, [], checkShape(shape), dtype);
}

/** One number, repeated. */
export function full(shape: Shape, value: number): Tensor {
  return tensor(value).broadcast(shape);
}

/** 0, 1, …, count − 1, as floats. */
export function range(count: number): Tensor {
  return tensor(Float32Array.from({ length: count }, (_, i) => i));
}

/** Joins tensors along an axis that they already have. */
export function concat(parts: readonly Tensor[], axis: number): Tensor {
  if (parts.length === 0) throw new ShapeError("concat needs at least one tensor.");
  const [first] = parts;
  const along = axisOf(axis, first.shape);
  for (const part of parts) {
    expectType("concat", part, first.dtype);
    if (!sameShape(part.shape.toSpliced(along, 1, 0), first.shape.with(along, 0))) {
      throw new ShapeError(
        `Cannot join ${showShape(first.shape)} and ${showShape(part.shape)} on axis ${axis}.`,
      );
    }
  }
  const filled = parts.filter((part) => part.shape[along] > 0);
  if (filled.length <= 1) return filled[0] ?? first;
  const length = filled.reduce((total, part) => total + part.shape[along], 0);
  return record({ op: "concat", axis: along }, filled, first.shape.with(along, length));
}

/** Joins tensors of one shape along a new axis. */
export function stack(parts: readonly Tensor[], axis: number): Tensor {
  const expanded = parts.map((part) => part.expand(axis));
  return concat(expanded, axis);
}

/** The reverse of `gather`: adds `values` […indices, …rest] into zeros of shape [rows, …rest]. */
export function scatterAdd(values: Tensor, indices: Tensor, rows: number): Tensor {
  expectType("scatterAdd", values, "float32");
  expectType("scatterAdd's index", indices, "int32");
  const rank = indices.shape.length;
  if (!sameShape(values.shape.slice(0, rank), indices.shape)) {
    throw new ShapeError(`Cannot scatter ${showShape(values.shape)} by ${showShape(indices.shape)}.`);
  }
  return record({ op: "scatterAdd" }, [values, indices], [rows, ...values.shape.slice(rank)]);
}

/**
 * Picks along the axis that follows the shared leading ones: values […lead, N, …rest] and indices
 * […lead, M] give […lead, M, …rest].
 */
export function takeAlong(values: Tensor, indices: Tensor): Tensor {
  const lead = indices.shape.slice(0, -1);
  if (!sameShape(values.shape.slice(0, lead.length), lead)) {
    throw new ShapeError(`Cannot take ${showShape(indices.shape)} along ${showShape(values.shape)}.`);
  }
  const [groups, length] = [sizeOf(lead), values.length(lead.length)];
  if (groups * length > 2 ** 24) {
    throw new ShapeError(`takeAlong can address 2²⁴ positions, and ${showShape(values.shape)} has more.`);
  }
  const starts = range(groups).mul(length);
  const flat = indices.toFloat().add(starts.reshape([...lead, 1]));
  return values.reshape([groups * length, ...values.shape.slice(lead.length + 1)]).gather(flat.toInt());
}

/** The last axis, sorted upwards. */
export function sort(values: Tensor): Tensor {
  return takeAlong(values, values.argsort());
}

/** The `count` largest values along the last axis, largest first, with their int32 positions. */
export function topK(values: Tensor, count: number): { values: Tensor; indices: Tensor } {
  const indices = values.neg().argsort().slice(-1, 0, count);
  return { values: takeAlong(values, indices), indices };
}

/** […] → […, count]: 1 at the index and 0 elsewhere. An index out of range gives all zeros. */
export function oneHot(indices: Tensor, count: number): Tensor {
  return indices.toFloat().expand(-1).equal(range(count));
}

/** Running totals along the last axis, as a product with a triangle: meant for short axes. */
export function cumulativeSum(values: Tensor): Tensor {
  const positions = range(values.length(-1));
  const triangle = positions.expand(-1).less(positions.add(1));
  return values
    .reshape([-1, values.length(-1)])
    .matmul(triangle)
    .reshape(values.shape);
}
