/** Reverse-mode differentiation, as a transformation from nodes to more nodes. */
import { type Node, topologicalOrder } from "./node.js";
import { concat, full, scatterAdd } from "./operations.js";
import { type Shape, ShapeError, showShape, sizeOf } from "./shape.js";
import { record, Tensor } from "./tensor.js";

/** The gradient of a one-element `loss` with respect to each tensor; zeros for one that it does not use. */
export function gradients(loss: Tensor, tensors: readonly Tensor[]): Tensor[] {
  if (sizeOf(loss.shape) !== 1) {
    throw new ShapeError(
      `A gradient needs one number, not ${showShape(loss.shape)}. Sum or average it first.`,
    );
  }
  const varying = new Set(tensors.map(({ node }) => node));
  const totals = new Map([[loss.node, full(loss.shape, 1)]]);
  const known = new Set<Node>();

  const accumulate = (node: Node, gradient: Tensor): void => {
    const reduced = unbroadcast(gradient, node.shape);
    totals.set(node, totals.get(node)?.add(reduced) ?? reduced);
  };

  /** Visits the nodes under `root` that no outer call is going to visit. */
  const propagate = (root: Node): void => {
    const fresh = (node: Node): Node[] => sourcesOf(node).filter((source) => !known.has(source));
    const order = known.has(root) ? [] : topologicalOrder([root], fresh);
    for (const node of order) {
      known.add(node);
      if (sourcesOf(node).some((source) => varying.has(source))) varying.add(node);
    }
    for (const node of order.reverse()) {
      const gradient = totals.get(node);
      const sources = sourcesOf(node);
      if (!gradient || !sources.some((source) => varying.has(source))) continue;
      if (node.op === "recompute") {
        const delayed = (arg: Node): Node =>
          record({ op: "after" }, [new Tensor(arg), gradient], arg.shape).node;
        const again = node.retrace(node.inputs.slice(1).map(delayed));
        accumulate(again, gradient);
        propagate(again);
        continue;
      }
      derivatives(node, gradient).forEach((part, i) => {
        if (part && varying.has(sources[i])) accumulate(sources[i], part);
      });
    }
  };

  propagate(loss.node);
  return tensors.map(({ node }) => totals.get(node) ?? full(node.shape, 0));
}

/** The nodes that a gradient flows back to. */
function sourcesOf(node: Node): readonly Node[] {
  switch (node.op) {
    case "composite":
      return [node.definition];
    case "custom":
      return node.inputs.slice(1);
    case "after":
    case "gather":
    case "scatterAdd":
      return [node.inputs[0]];
    case "select":
      return node.inputs.slice(1);
    case "sign":
    case "floor":
    case "less":
    case "equal":
    case "toInt":
    case "toFloat":
    case "argsort":
    case "random":
      return [];
    default:
      return node.inputs;
  }
}

/** One gradient for each of the node's sources, possibly still in the node's broadcast shape. */
function derivatives(node: Node, g: Tensor): readonly (Tensor | undefined)[] {
  const y = new Tensor(node);
  const [a, b] = node.inputs.map((input) => new Tensor(input));
  const split = (first: Tensor): Tensor[] => [first.select(g, 0), first.select(0, g)];
  switch (node.op) {
    case "neg":
      return [g.neg()];
    case "abs":
      return [g.mul(a.sign())];
    case "sqrt":
      return [g.mul(0.5).div(y)];
    case "exp":
      return [g.mul(y)];
    case "log":
      return [g.div(a)];
    case "log1p":
      return [g.div(a.add(1))];
    case "tanh":
      return [g.sub(g.mul(y.square()))];
    case "erf":
      return [g.mul(a.square().neg().exp()).mul(2 / Math.sqrt(Math.PI))];
    case "sin":
      return [g.mul(a.cos())];
    case "cos":
      return [g.mul(a.sin()).neg()];
    case "add":
      return [g, g];
    case "sub":
      return [g, unbroadcast(g, b.shape).neg()];
    case "mul":
      return [g.mul(b), g.mul(a)];
    case "div":
      return [g.div(b), unbroadcast(g.mul(y), b.shape).div(b).neg()];
    // These two look at the result, so that a ReLU's input need not be kept.
    case "maximum":
      return split(b.less(y));
    case "minimum":
      return split(y.less(b));
    case "select":
      return split(a);
    case "reshape":
      return [g.reshape(a.shape)];
    case "transpose":
      return [g.transpose(node.order.map((_, axis) => node.order.indexOf(axis)))];
    case "slice": {
      const { axis, start } = node;
      const zeros = (length: number): Tensor => full(a.shape.with(axis, length), 0);
      return [concat([zeros(start), g, zeros(a.shape[axis] - start - g.shape[axis])], axis)];
    }
    case "concat": {
      let end = 0;
      return node.inputs.map(({ shape }) => {
        end += shape[node.axis];
        return g.slice(node.axis, end - shape[node.axis], end);
      });
    }
    case "sum":
      return [g.broadcast(a.shape)];
    case "max": {
      const winners = a.equal(y);
      return [winners.mul(g.div(unbroadcast(winners, y.shape)))];
    }
    case "matmul":
      return [g.matmul(b.transpose()), a.transpose().matmul(g)];
    case "gather":
      return [scatterAdd(g, b, a.shape[0])];
    case "scatterAdd":
      return [g.gather(b)];
    case "custom":
      return node.backward(g.node).map((part) => part && new Tensor(part));
    case "loop":
      throw new ShapeError("A loop has no gradient. Wrap it in customGradient, or call stopGradient on it.");
    default:
      // broadcast, after and composite pass the gradient on.
      return [g];
  }
}

/** Sums over the axes along which `shape` was stretched. */
function unbroadcast(gradient: Tensor, shape: Shape): Tensor {
  const extra = gradient.shape.length - shape.length;
  const stretched = [...gradient.shape.keys()].filter((axis) => (shape[axis - extra] ?? 1) === 1);
  return gradient.sum(stretched, true).reshape(shape);
}
