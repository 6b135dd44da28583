import type { HostTensor } from "../node.js";
import type { Shape } from "../shape.js";

export type Values = HostTensor["data"];

/** Fills `out` from its operands, none of which overlaps it. */
export type Kernel = (out: Values, operands: readonly Values[]) => void;

/** A result cut into rows, so that a kernel's inner loop needs only one stride for each operand. */
export interface StridedRows {
  readonly count: number;
  readonly length: number;
  /** For each operand, where each row starts. */
  readonly starts: readonly Int32Array[];
  /** For each operand, the distance between neighbours in a row. */
  readonly steps: readonly number[];
}

/** Cuts `shape` into the longest rows that every operand, read with its `strides`, walks evenly. */
export function rowsOf(shape: Shape, strides: readonly (readonly number[])[]): StridedRows {
  const axes = [...shape.keys()].filter((axis) => shape[axis] !== 1);
  const last = axes.at(-1);
  const steps = strides.map((stride) => (last === undefined ? 0 : stride[last]));
  let length = 1;
  const continuesRow = (axis: number): boolean =>
    strides.every((stride, i) => stride[axis] === steps[i] * length);
  while (axes.length > 0 && continuesRow(axes[axes.length - 1])) length *= shape[axes.pop() as number];

  const count = axes.reduce((product, axis) => product * shape[axis], 1);
  const starts = strides.map((stride) => {
    const offsets = new Int32Array(count);
    let filled = 1;
    for (const axis of axes.toReversed()) {
      for (let i = filled; i < filled * shape[axis]; i++) offsets[i] = offsets[i - filled] + stride[axis];
      filled *= shape[axis];
    }
    return offsets;
  });
  return { count, length, starts, steps };
}
