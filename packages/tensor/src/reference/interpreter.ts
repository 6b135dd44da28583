/** Runs a graph's instructions one by one, in buffers that are planned once and reused. */
import type { Graph, Instruction } from "../graph.js";
import type { BinaryOp, DataType, UnaryOp } from "../node.js";
import { uniformAt } from "../random.js";
import { type Shape, sizeOf, stridesOf } from "../shape.js";
import { binary, select, unary } from "./elementwise.js";
import type { Kernel, Values } from "./kernel.js";
import { matmul } from "./matmul.js";
import { argsort, concat, gather, scatterAdd, strided } from "./movement.js";
import { reduce } from "./reductions.js";

export type Allocate = (dtype: DataType, size: number) => Values;

type Source = Instruction & { op: "input" | "variable" };

/** One step. It gives every instruction's values; only those of the graph's results outlive their last use. */
export type Interpreter = (read: (source: Source) => Values) => readonly Values[];

export function interpret({ instructions, outputs, updates }: Graph, allocate: Allocate): Interpreter {
  // A view has no buffer of its own, and keeps its owner's alive.
  const owners: number[] = [];
  const lastUse: number[] = [];
  instructions.forEach(({ op, inputs }, i) => {
    owners[i] = op === "reshape" || op === "after" ? owners[inputs[0]] : i;
    for (const input of inputs) lastUse[owners[input]] = i;
  });
  for (const result of [...outputs, ...updates.map(({ value }) => value)]) lastUse[owners[result]] = Infinity;

  const values: Values[] = [];
  const sources: [number, Source][] = [];
  const tasks: { kernel: Kernel; out: Values; reads: number[]; operands: Values[] }[] = [];
  const pools = new Map<string, Values[]>();
  const poolOf: Values[][] = [];
  instructions.forEach((instruction, i) => {
    if (owners[i] === i) {
      const [dtype, size] = [instruction.dtype, sizeOf(instruction.shape)];
      if (instruction.op === "input" || instruction.op === "variable") sources.push([i, instruction]);
      else if (instruction.op === "constant") {
        values[i] = allocate(dtype, size);
        values[i].set(instruction.data);
      } else {
        poolOf[i] = pools.get(dtype + size) ?? [];
        pools.set(dtype + size, poolOf[i]);
        values[i] = poolOf[i].pop() ?? allocate(dtype, size);
        const shapes = instruction.inputs.map((input) => instructions[input].shape);
        const reads = instruction.inputs.map((input) => owners[input]);
        const kernel =
          instruction.op === "loop"
            ? loop(instruction.body, instruction.limit, allocate)
            : referenceKernel(instruction, shapes);
        tasks.push({ kernel, out: values[i], reads, operands: [] });
      }
    }
    for (const owner of new Set(instruction.inputs.map((input) => owners[input]))) {
      if (lastUse[owner] === i) poolOf[owner]?.push(values[owner]);
    }
  });

  return (read) => {
    for (const [i, source] of sources) values[i] = read(source);
    for (const { kernel, out, reads, operands } of tasks) {
      for (let i = 0; i < reads.length; i++) operands[i] = values[reads[i]];
      kernel(out, operands);
    }
    return owners.map((owner) => values[owner]);
  };
}

/** The kernel of a primitive that computes, for operands of these shapes. Other engines fill their gaps with it. */
export function referenceKernel(instruction: Instruction, operands: readonly Shape[]): Kernel {
  const { shape } = instruction;
  const [first] = operands;
  const strides = stridesOf(first);
  switch (instruction.op) {
    case "select":
      return select(shape, operands);
    case "broadcast":
      return strided(shape, stridesOf(first, shape));
    case "transpose":
      return strided(
        shape,
        instruction.order.map((axis) => strides[axis]),
      );
    case "slice":
      return strided(shape, strides, instruction.start * strides[instruction.axis]);
    case "concat":
      return concat(instruction.axis, operands);
    case "sum":
    case "max":
      return reduce(instruction.op, first, instruction.from, instruction.to);
    case "matmul":
      return matmul(first, operands[1]);
    case "gather":
      return gather(first);
    case "scatterAdd":
      return scatterAdd(shape);
    case "argsort":
      return argsort(first[first.length - 1]);
    case "random":
      return random(instruction.site);
    default:
      return operands.length === 1
        ? unary(instruction.op as UnaryOp)
        : binary(instruction.op as BinaryOp, shape, operands);
  }
}

function random(site: number): Kernel {
  return (out, [keys]) => {
    const size = out.length / keys.length;
    for (let i = 0; i < out.length; i++) out[i] = uniformAt(keys[Math.floor(i / size)], site, i % size);
  };
}

function loop(body: Graph, limit: number, allocate: Allocate): Kernel {
  const round = interpret(body, allocate);
  const [next, done] = body.outputs;
  return (carried, operands) => {
    carried.set(operands[0]);
    for (let i = 0, finished = false; i < limit && !finished; i++) {
      const values = round(({ name }) => (name === "0" ? carried : operands[Number(name)]));
      finished = values[done][0] !== 0;
      carried.set(values[next]);
    }
  };
}
