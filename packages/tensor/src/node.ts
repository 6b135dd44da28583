/**
 * The primitives. A traced tensor is a node of plain data that points at its inputs, so tracing needs no
 * global state, and nodes made by two copies of this package mix freely.
 *
 * Arithmetic is on floats alone. An int32 tensor holds indices or keys: it can be moved and converted.
 */
import type { Shape } from "./shape.js";

/** The type of a tensor's elements. */
export type DataType = "float32" | "int32";

/** Values in ordinary memory, row-major. Float64 appears only in constants and on the float64 engine. */
export interface HostTensor {
  /** The length of each axis. */
  readonly shape: Shape;
  /** The elements. */
  readonly data: Float32Array | Float64Array | Int32Array;
}

/** `toInt` truncates towards zero. */
export type UnaryOp =
  | "neg"
  | "abs"
  | "sign"
  | "floor"
  | "sqrt"
  | "exp"
  | "log"
  | "log1p"
  | "tanh"
  | "erf"
  | "sin"
  | "cos"
  | "toFloat"
  | "toInt";

/** Comparisons give 1 or 0. What `maximum` and `minimum` make of NaN is left to the engine. */
export type BinaryOp = "add" | "sub" | "mul" | "div" | "maximum" | "minimum" | "less" | "equal";

/** What every engine implements. Elementwise operations broadcast their inputs to the node's shape. */
export type Primitive =
  /** Given anew for each step of a run. */
  | { op: "input"; name: string }
  /** Stays on the engine between runs. */
  | { op: "variable"; name: string }
  | { op: "constant"; data: HostTensor["data"] }
  | { op: UnaryOp }
  | { op: BinaryOp }
  /** (condition, a, b): a where the condition is not 0. The side that is not chosen may hold NaN. */
  | { op: "select" }
  | { op: "reshape" }
  | { op: "broadcast" }
  /** Axis i of the result is axis `order[i]` of the input. */
  | { op: "transpose"; order: readonly number[] }
  /** The node's shape gives the length. */
  | { op: "slice"; axis: number; start: number }
  | { op: "concat"; axis: number }
  /** Reduces the axes `from` ≤ axis < `to`, which stay, with length 1. */
  | { op: "sum" | "max"; from: number; to: number }
  /** […, M, K] × […, K, N], with the same leading axes on both sides. */
  | { op: "matmul" }
  /** (table [R, …rest], indices) → […indices, …rest]. An index outside 0 ≤ i < R fails the run. */
  | { op: "gather" }
  /** (values […indices, …rest], indices) → [R, …rest], adding into zeros in the order of the indices. */
  | { op: "scatterAdd" }
  /** The positions that sort the last axis upwards; ties keep their order. */
  | { op: "argsort" }
  /** (keys) → […keys, …rest], uniform in (0, 1): see `uniformAt`. */
  | { op: "random"; site: number }
  /** (value, other) → value. Never merged with `value`; its users run only once `other` exists. */
  | { op: "after" };

/** A composite's settings. */
export type Attributes = Readonly<Record<string, number | boolean>>;

/** What exists only while tracing: `lower` resolves these for an engine. */
export type Construct =
  /** Equal to `definition`, which is built on the same inputs. An engine may run one kernel instead. */
  | { op: "composite"; name: string; attributes: Attributes; definition: Node }
  /** (value, …arguments) → value. `backward` gives the arguments' gradients; the value gets none. */
  | { op: "custom"; backward: (gradient: Node) => readonly (Node | undefined)[] }
  /** (value, …arguments) → value. The backward pass traces the value again instead of keeping its insides. */
  | { op: "recompute"; retrace: (args: readonly Node[]) => Node }
  /** (initial, …captured). `next` and `done` are built on `carried` and the captured nodes. */
  | { op: "loop"; limit: number; carried: Node; next: Node; done: Node };

export type Node = (Primitive | Construct) & {
  readonly inputs: readonly Node[];
  readonly shape: Shape;
  readonly dtype: DataType;
};

/** Every node that the roots reach through `parentsOf`, parents first. Iterative, as graphs can be deep. */
export function topologicalOrder<Item>(
  roots: readonly Item[],
  parentsOf: (node: Item) => readonly Item[],
): Item[] {
  const order: Item[] = [];
  const seen = new Set<Item>();
  const stack = [{ node: undefined as Item | undefined, parents: roots, next: 0 }];
  while (stack.length > 0) {
    const top = stack[stack.length - 1];
    const parent = top.parents[top.next++];
    if (parent === undefined) {
      if (top.node) order.push(top.node);
      stack.pop();
    } else if (!seen.has(parent)) {
      seen.add(parent);
      stack.push({ node: parent, parents: parentsOf(parent), next: 0 });
    }
  }
  return order;
}
