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

/**
 * One step. It gives the values of the outputs and then of the updates, which last until the next. A frozen graph
 * keeps in `settled` what depends on no input, and computes that again only for another list.
 */
export type Interpreter = (read: (source: Source) => Values, settled?: Values[]) => Values[];

interface Task {
  readonly position: number;
  readonly kernel: Kernel;
  readonly reads: readonly number[];
  readonly operands: Values[];
}

export function interpret(
  { instructions, outputs, updates }: Graph,
  allocate: Allocate,
  frozen = false,
): Interpreter {
  // A view has no buffer of its own, and keeps its owner's alive.
  const owners: number[] = [];
  const lastUse: number[] = [];
  instructions.forEach(({ op, inputs }, i) => {
    owners[i] = op === "reshape" || op === "after" ? owners[inputs[0]] : i;
    for (const input of inputs) lastUse[owners[input]] = i;
  });
  const results = [...outputs, ...updates.map(({ value }) => value)].map((result) => owners[result]);
  for (const result of results) lastUse[result] = Infinity;

  const values: Values[] = [];
  const sources: number[] = [];
  const [once, always]: Task[][] = [[], []];
  const varies: boolean[] = [];
  const pools = new Map<string, Values[]>();
  const poolOf: (Values[] | undefined)[] = [];
  instructions.forEach((instruction, i) => {
    const { op, dtype, shape } = instruction;
    const reads = instruction.inputs.map((input) => owners[input]);
    varies[i] = !frozen || op === "input" || reads.some((owner) => varies[owner]);
    if (op === "input" || op === "variable") sources.push(i);
    else if (op === "constant") {
      values[i] = allocate(dtype, sizeOf(shape));
      values[i].set(instruction.data);
    } else if (owners[i] === i) {
      const shapes = instruction.inputs.map((input) => instructions[input].shape);
      const kernel =
        op === "loop"
          ? loop(instruction.body, instruction.limit, allocate)
          : referenceKernel(instruction, shapes, !varies[reads[1]]);
      (varies[i] ? always : once).push({ position: i, kernel, reads, operands: [] });
      if (varies[i]) {
        const pool = pools.get(dtype + sizeOf(shape)) ?? [];
        pools.set(dtype + sizeOf(shape), pool);
        poolOf[i] = pool;
        values[i] = pool.pop() ?? allocate(dtype, sizeOf(shape));
      }
    }
    for (const owner of reads) {
      if (lastUse[owner] !== i) continue;
      poolOf[owner]?.push(values[owner]);
      // An operand may be read twice, and must be freed once.
      poolOf[owner] = undefined;
    }
  });

  const run = ({ position, kernel, reads, operands }: Task): void => {
    for (let i = 0; i < reads.length; i++) operands[i] = values[reads[i]];
    kernel(values[position], operands);
  };
  return (read, settled = []) => {
    for (const i of sources) values[i] = read(instructions[i] as Source);
    once.forEach((task, i) => {
      const { dtype, shape } = instructions[task.position];
      values[task.position] = settled[i] ?? allocate(dtype, sizeOf(shape));
      if (settled[i]) return;
      run(task);
      settled[i] = values[task.position];
    });
    always.forEach(run);
    return results.map((result) => values[result]);
  };
}

/**
 * The kernel of a primitive that computes, for operands of these shapes. Other engines fill their gaps with it.
 * `byWeights` says that the second operand is a served model's, and so finite.
 */
export function referenceKernel(
  instruction: Instruction,
  operands: readonly Shape[],
  byWeights = false,
): Kernel {
  const { shape } = instruction;
  const [first] = operands;
  switch (instruction.op) {
    case "select":
      return select(shape, operands);
    case "broadcast":
      return strided(shape, stridesOf(first, shape));
    case "transpose":
      return strided(
        shape,
        instruction.order.map((axis) => stridesOf(first)[axis]),
      );
    case "slice":
      return strided(shape, stridesOf(first), instruction.start * stridesOf(first)[instruction.axis]);
    case "concat":
      return concat(instruction.axis, operands);
    case "sum":
    case "max":
      return reduce(instruction.op, first, instruction.from, instruction.to);
    case "matmul":
      return matmul(first, operands[1], byWeights);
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
  return (carried, operands) => {
    carried.set(operands[0]);
    for (let i = 0, finished = false; i < limit && !finished; i++) {
      const [next, done] = round(({ name }) => (name === "0" ? carried : operands[Number(name)]));
      finished = done[0] !== 0;
      carried.set(next);
    }
  };
}
