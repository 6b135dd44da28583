/** Strided views, through which reshapes, transposes, slices and broadcasts cost nothing. */
import type { DataType, HostTensor, Shape } from "@quantab/tensor";
import { sizeOf, stridesOf } from "@quantab/tensor/internal";

/** A run of elements. Buffers are told apart by identity, and get their addresses last. */
export type Buffer = { readonly size: number } & (
  | { readonly role: "scratch" }
  | { readonly role: "constant"; readonly data: HostTensor["data"] }
  | { readonly role: "input" | "variable"; readonly name: string }
  | { readonly role: "output"; readonly dtype: DataType }
);

export interface View {
  readonly buffer: Buffer;
  readonly offset: number;
  readonly shape: Shape;
  readonly strides: readonly number[];
}

/** All of a buffer, row-major. */
export function viewOf(buffer: Buffer, shape: Shape = [buffer.size]): View {
  return { buffer, offset: 0, shape, strides: stridesOf(shape) };
}

/** A view of a new scratch buffer. */
export function fresh(shape: Shape): View {
  return viewOf({ role: "scratch", size: sizeOf(shape) }, shape);
}

/** Row-major, with no gaps or repeats. */
export function isDense({ shape, strides }: View): boolean {
  let size = 1;
  for (let axis = shape.length - 1; axis >= 0; axis--) {
    if (shape[axis] !== 1 && strides[axis] !== size) return shape.includes(0);
    size *= shape[axis];
  }
  return true;
}

/** Element i of the view is element i of its buffer, for all of both. */
export function isWhole(view: View): boolean {
  return view.offset === 0 && sizeOf(view.shape) === view.buffer.size && isDense(view);
}

/** The same elements in the same order, on as few axes as possible and at least one. */
export function flatten(view: View): View {
  const shape: number[] = [];
  const strides: number[] = [];
  view.shape.forEach((length, axis) => {
    if (length === 1) return;
    const stride = view.strides[axis];
    const joins = strides.at(-1) === length * stride;
    if (joins) strides.pop();
    shape.push(joins ? length * (shape.pop() as number) : length);
    strides.push(stride);
  });
  return shape.length > 0 ? { ...view, shape, strides } : { ...view, shape: [1], strides: [1] };
}

/** Undefined where no strides give the new shape, which then takes a copy. */
export function reshape(view: View, shape: Shape): View | undefined {
  if (isDense(view)) return { ...view, shape, strides: stridesOf(shape) };
  const flat = flatten(view);
  const strides = shape.map(() => 0);
  // Each new axis must lie inside one of the flattened ones. `used` is how much of that one is behind us.
  for (let axis = shape.length - 1, from = flat.shape.length - 1, used = 1; axis >= 0; axis--) {
    if (shape[axis] === 1) continue;
    strides[axis] = flat.strides[from] * used;
    used *= shape[axis];
    if (flat.shape[from] % used !== 0) return undefined;
    if (used === flat.shape[from]) [from, used] = [from - 1, 1];
  }
  return { ...view, shape, strides };
}

export function broadcast(view: View, shape: Shape): View {
  const added = shape.length - view.shape.length;
  const strides = shape.map((length, axis) =>
    view.shape[axis - added] === length ? view.strides[axis - added] : 0,
  );
  return { ...view, shape, strides };
}

export function transpose(view: View, order: readonly number[]): View {
  const reorder = (list: readonly number[]): number[] => order.map((axis) => list[axis]);
  return { ...view, shape: reorder(view.shape), strides: reorder(view.strides) };
}

/** The part of `shape` that begins at `start` along `axis`. */
export function slice(view: View, axis: number, start: number, shape: Shape): View {
  return { ...view, offset: view.offset + start * view.strides[axis], shape };
}
