/** Ways to say how something is run or differentiated, beside what it computes. */
import { type Attributes, type Node, topologicalOrder } from "./node.js";
import { input } from "./operations.js";
import { ShapeError, sameShape, showShape, sizeOf } from "./shape.js";
import { record, Tensor } from "./tensor.js";

/**
 * `value`, with a gradient of your own. `backward` maps the gradient of the value to one for each of `args`;
 * nothing flows through the way that the value was computed.
 */
export function customGradient(
  value: Tensor,
  args: readonly Tensor[],
  backward: (gradient: Tensor) => readonly (Tensor | undefined)[],
): Tensor {
  const onNodes = (gradient: Node): (Node | undefined)[] =>
    backward(new Tensor(gradient)).map((result, i) => result?.broadcast(args[i].shape).node);
  return record({ op: "custom", backward: onNodes }, [value, ...args], value.shape);
}

/** `block(…args)`, computed again in the backward pass so that its insides need not be kept until then. */
export function recompute(args: readonly Tensor[], block: (...args: Tensor[]) => Tensor): Tensor {
  const value = block(...args);
  const retrace = (nodes: readonly Node[]): Node => {
    const again = block(...nodes.map((node) => new Tensor(node))).node;
    const first = drawsOf(
      value.node,
      args.map(({ node }) => node),
    );
    if (drawsOf(again, nodes).some((draw) => !first.includes(draw))) {
      throw new ShapeError("A recomputed block would draw other random numbers. Draw them outside it.");
    }
    return again;
  };
  return record({ op: "recompute", retrace }, [value, ...args], value.shape);
}

/** The random nodes that a block's result uses, other than through its arguments. */
function drawsOf(result: Node, args: readonly Node[]): Node[] {
  const parentsOf = (node: Node): Node[] => node.inputs.filter((parent) => !args.includes(parent));
  return topologicalOrder([result], parentsOf).filter((node) => node.op === "random");
}

/**
 * Repeats `round` on a carried value, at most `limit` times, and stops after the round whose scalar `done`
 * is not 0. Several values travel as one through `concat`. Forward only: give it a {@link customGradient}.
 */
export function loop(
  initial: Tensor,
  limit: number,
  round: (carried: Tensor) => { next: Tensor; done: Tensor },
): Tensor {
  const carried = input("carried", initial.shape, initial.dtype);
  const { next, done } = round(carried);
  if (!sameShape(next.shape, initial.shape) || sizeOf(done.shape) !== 1) {
    throw new ShapeError(
      `A round must give ${showShape(initial.shape)} and one flag, ` +
        `not ${showShape(next.shape)} and ${showShape(done.shape)}.`,
    );
  }
  // Whatever does not depend on the carried value is computed once, outside.
  const inside = new Set([carried.node]);
  const captured = new Set<Node>();
  for (const node of topologicalOrder([next.node, done.node], (node) => node.inputs)) {
    if (!node.inputs.some((parent) => inside.has(parent))) continue;
    inside.add(node);
    for (const parent of node.inputs) if (!inside.has(parent)) captured.add(parent);
  }
  for (const { node } of [next, done]) if (!inside.has(node)) captured.add(node);
  return record(
    { op: "loop", limit, carried: carried.node, next: next.node, done: done.node },
    [initial, ...[...captured].map((node) => new Tensor(node))],
    initial.shape,
  );
}

/** Names `definition`, which is built on `args` alone, so that an engine may replace it with one kernel. */
export function composite(
  name: string,
  attributes: Attributes,
  args: readonly Tensor[],
  definition: Tensor,
): Tensor {
  const { node, shape, dtype } = definition;
  return record({ op: "composite", name, attributes, definition: node }, args, shape, dtype);
}
