/** Gradients against finite differences. */
import { createGenerator, type Weights } from "@quantab/core";
import { full, type Tensor } from "@quantab/tensor";
import { gradientError, type Node } from "@quantab/tensor/internal";
import { demand } from "./check.js";
import { normalTensor } from "./values.js";

const DIRECTIONS = 2;
/** `gradientError` is relative only for slopes above 1, so they are measured in smaller units. */
const MAGNIFICATION = 100;
/** A wrong gradient is off by far more; one from an iteration that stops at a tolerance, by less. */
const TOLERANCE = 5e-3;

/** Moves each tensor along a few random directions, so the cost does not grow with its size. */
export function demandTrueGradients(loss: (tensors: Weights) => Tensor, point: Weights): void {
  const generator = createGenerator("directions");
  for (const [name, start] of Object.entries(point)) {
    const directions = normalTensor([...start.shape, DIRECTIONS], generator);
    const at = (steps: Tensor): Tensor =>
      loss({ ...point, [name]: start.add(directions.mul(steps).sum(-1)) });
    const error = gradientError(
      (steps) => holdStopped(at(steps), at(full([DIRECTIONS], 0))).mul(MAGNIFICATION),
      [{ shape: [DIRECTIONS], data: new Float64Array(DIRECTIONS) }],
    );
    demand(
      error < TOLERANCE,
      `The gradient for "${name}" is off by ${(100 * error).toPrecision(2)}% from finite differences. ` +
        "Look at each customGradient, and at roots and logarithms of 0.",
    );
  }
}

/**
 * A difference sees through `stopGradient`, and a gradient does not. `still` is the same trace with nothing
 * moved, so each stopped value of `moved` is rewired to its twin there.
 */
function holdStopped(moved: Tensor, still: Tensor): Tensor {
  const pending: [Node, Node][] = [[moved.node, still.node]];
  const seen = new Set<Node>();
  for (const [node, twin] of pending) {
    if (seen.has(node) || node.op !== twin.op) continue;
    seen.add(node);
    if (node.op === "custom" && node.inputs.length === 1) Object.assign(node, { inputs: twin.inputs });
    else for (const [i, parent] of node.inputs.entries()) pending.push([parent, twin.inputs[i]]);
  }
  return moved;
}
