/** The length of each axis, outermost first. Data is always row-major. */
export type Shape = readonly number[];

/** Thrown while tracing when shapes or types do not fit; the stack leads to the line that traced it. */
export class ShapeError extends Error {
  /** The class's name, which holds across two copies of this package. */
  override readonly name = "ShapeError";
}

export function sizeOf(shape: Shape): number {
  return shape.reduce((size, length) => size * length, 1);
}

export function sameShape(a: Shape, b: Shape): boolean {
  return a.length === b.length && a.every((length, axis) => length === b[axis]);
}

export function showShape(shape: Shape): string {
  return `[${shape.join(", ")}]`;
}

/** NumPy's rule: align the last axes, and stretch those of length 1. */
export function broadcastShapes(what: string, shapes: readonly Shape[]): number[] {
  const rank = Math.max(...shapes.map((shape) => shape.length));
  return Array.from({ length: rank }, (_, axis) => {
    const lengths = new Set(shapes.map((shape) => shape[axis - rank + shape.length] ?? 1));
    lengths.delete(1);
    if (lengths.size > 1) {
      throw new ShapeError(`${what} cannot broadcast ${shapes.map(showShape).join(" with ")}.`);
    }
    return [...lengths][0] ?? 1;
  });
}

/** The distance between neighbours on each axis of `shape`, when read as `target`: 0 on a stretched axis. */
export function stridesOf(shape: Shape, target: Shape = shape): number[] {
  const strides = target.map(() => 0);
  for (let back = 1, stride = 1; back <= shape.length; back++) {
    const length = shape[shape.length - back];
    if (length !== 1) strides[target.length - back] = stride;
    stride *= length;
  }
  return strides;
}

/** Resolves an axis that may count from the end. */
export function axisOf(axis: number, shape: Shape): number {
  const resolved = axis < 0 ? axis + shape.length : axis;
  if (!Number.isInteger(resolved) || resolved < 0 || resolved >= shape.length) {
    throw new ShapeError(`Shape ${showShape(shape)} has no axis ${axis}.`);
  }
  return resolved;
}

export function checkShape(shape: Shape): Shape {
  if (!shape.every((length) => Number.isInteger(length) && length >= 0)) {
    throw new ShapeError(`A shape is a list of whole numbers, not ${showShape(shape)}.`);
  }
  return shape;
}
