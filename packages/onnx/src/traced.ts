/**
 * Translates a traced computation, primitive by primitive, so that no backbone or objective has code here.
 *
 * A trace has fixed shapes, and may hold its batch size in any axis or constant. So one row is traced, and whatever
 * depends on it gets a further first axis for the N rows, as under JAX's `vmap`.
 */
import type { HostTensors } from "@quantab/core";
import type { Shape, Tensor } from "@quantab/tensor";
import { type Graph, type Instruction, lower, sizeOf } from "@quantab/tensor/internal";
import { uniforms } from "./draws.js";
import { refuse, refuseUnknown } from "./refusals.js";
import { concat, constant, integers, type Value, where } from "./value.js";

/** A traced tensor. `shape` leaves out the axis of rows, which it has if `perRow`. */
interface Lifted {
  readonly value: Value;
  readonly shape: Shape;
  readonly perRow: boolean;
}

interface Scope {
  read(source: Instruction & { op: "input" | "variable" }): Lifted;
  /** [N, 1] */
  readonly zeros: Value;
}

const TYPES = { float32: "float", int32: "int64" } as const;
/** A loop is written out round by round, up to this many instructions. */
const MOST_UNROLLED = 100_000;

// biome-ignore format: a table reads best in columns.
const SAME: Readonly<Record<string, string>> = {
  neg: "Neg", abs: "Abs", sign: "Sign", floor: "Floor", sqrt: "Sqrt", exp: "Exp", log: "Log", tanh: "Tanh", erf: "Erf",
  sin: "Sin", cos: "Cos", add: "Add", sub: "Sub", mul: "Mul", div: "Div", maximum: "Max", minimum: "Min",
};

/** The `outputs` for N rows, each [N, …its shape] in doubles. Each of `inputs` is [N, its size]. */
export function translate(
  outputs: readonly Tensor[],
  inputs: Readonly<Record<string, Value>>,
  weights: HostTensors,
  zeros: Value,
): Value[] {
  const read: Scope["read"] = ({ op, name, shape, dtype }) =>
    op === "input"
      ? reshaped({ value: inputs[name], shape: [-1], perRow: true }, shape)
      : { value: constant(weights[name].data, TYPES[dtype], shape), shape, perRow: false };
  return run(lower({ outputs }), { read, zeros }).map((output) => withRows(output, zeros).to("double"));
}

function run({ instructions, outputs }: Graph, scope: Scope): Lifted[] {
  const results: Lifted[] = [];
  for (const instruction of instructions) {
    const { shape, dtype } = instruction;
    const operands = instruction.inputs.map((position) => results[position]);
    if (sizeOf(shape) === 0) results.push({ value: constant([], TYPES[dtype], shape), shape, perRow: false });
    else if (instruction.op === "input" || instruction.op === "variable")
      results.push(scope.read(instruction));
    else if (instruction.op === "loop") results.push(unrolled(instruction, operands, scope.zeros));
    else if (instruction.op === "after") results.push(operands[0]);
    else {
      const perRow = operands.some((operand) => operand.perRow);
      results.push({ value: compute(instruction, operands, Number(perRow), scope.zeros), shape, perRow });
    }
  }
  return outputs.map((position) => results[position]);
}

/** `lead` is 1 if the result has the axis of rows, and otherwise 0. */
function compute(instruction: Instruction, operands: readonly Lifted[], lead: number, zeros: Value): Value {
  const { shape, dtype } = instruction;
  const [first, second] = operands;
  switch (instruction.op) {
    case "constant":
      return constant(instruction.data, TYPES[dtype], shape);
    case "reshape":
      return reshaped(first, shape).value;
    case "broadcast":
      return aligned(first, shape).apply("Expand", [integers(shape)]);
    case "transpose":
      return first.value.transpose([...(lead ? [0] : []), ...instruction.order.map((axis) => axis + lead)]);
    case "slice": {
      const { start, axis } = instruction;
      return first.value.apply("Slice", [[start], [start + shape[axis]], [axis + lead]].map(integers));
    }
    case "concat":
      return concat(
        operands.map((part) => (lead ? withRows(part, zeros) : part.value)),
        instruction.axis + lead,
      );
    case "sum":
    case "max": {
      const axes = [...shape.keys()].slice(instruction.from, instruction.to).map((axis) => axis + lead);
      return first.value.reduce(instruction.op === "sum" ? "Sum" : "Max", axes);
    }
    case "matmul":
      return product(first, second);
    case "gather":
      return first.perRow && second.perRow
        ? first.value.apply("GatherND", [reshaped(second, [...second.shape, 1]).value], { batch_dims: 1 })
        : first.value.gather(second.value, Number(first.perRow));
    case "scatterAdd": {
      const count = sizeOf(second.shape);
      const rows = constant(
        Array.from({ length: shape[0] }, (_, row) => row),
        "int64",
        [shape[0], 1],
      );
      const oneHot = reshaped(second, [1, count]).value.equal(rows).to("float");
      const value = oneHot.apply("MatMul", [reshaped(first, [count, sizeOf(shape.slice(1))]).value]);
      return reshaped({ value, shape: [-1], perRow: lead > 0 }, shape).value;
    }
    case "argsort":
      return first.value.argsort(shape[shape.length - 1]);
    case "random": {
      const keys = reshaped(first, [...first.shape, 1]);
      const value = uniforms(keys.value, instruction.site, sizeOf(shape) / sizeOf(first.shape));
      return reshaped({ ...keys, value, shape: [-1] }, shape).value;
    }
    default:
      return elementwise(
        instruction,
        operands.map((operand) => aligned(operand, shape)),
      );
  }
}

function elementwise({ op, dtype }: Instruction, [x, ...others]: readonly Value[]): Value {
  switch (op) {
    case "toFloat":
    case "toInt":
      return x.to(TYPES[dtype]);
    case "less":
    case "equal":
      return x[op](others[0]).to("float");
    case "select":
      return where(x.to("bool"), others[0], others[1]);
    case "log1p":
      return x.to("double").add(1).apply("Log").to("float");
    default:
      return x.apply(SAME[op] ?? refuseUnknown("network", [op]), others);
  }
}

function reshaped(from: Lifted, shape: Shape): Lifted {
  const { value, perRow } = from;
  return `${from.shape}` === `${shape}`
    ? from
    : { value: value.reshape(perRow ? [0, ...shape] : shape), shape, perRow };
}

/** Ready to broadcast to `shape`: new axes of length 1 go behind that of the rows. */
function aligned(operand: Lifted, shape: Shape): Value {
  const ones = new Array<number>(operand.perRow ? shape.length - operand.shape.length : 0).fill(1);
  return reshaped(operand, [...ones, ...operand.shape]).value;
}

function withRows({ value, shape, perRow }: Lifted, zeros: Value): Value {
  return perRow
    ? value
    : zeros
        .to(value.type)
        .reshape([0, ...shape.map(() => 1)])
        .add(value);
}

/** `MatMul` would take a stack of weights once for each row. With the rows folded into a matrix, it takes them once. */
function product(left: Lifted, right: Lifted): Value {
  const stack = left.shape.slice(0, -2);
  const [S, M, K, P] = [sizeOf(stack), ...left.shape.slice(-2), ...right.shape.slice(-1)];
  if (left.perRow === right.perRow || (left.perRow && stack.length === 0))
    return left.value.apply("MatMul", [right.value]);
  const [a, b] = [reshaped(left, [S, M, K]).value, reshaped(right, [S, K, P]).value];
  const folded = left.perRow
    ? a
        .transpose([1, 0, 2, 3])
        .reshape([S, -1, K])
        .apply("MatMul", [b])
        .reshape([S, -1, M, P])
        .transpose([1, 0, 2, 3])
    : a
        .apply("MatMul", [b.transpose([1, 2, 0, 3]).reshape([S, K, -1])])
        .reshape([S, M, -1, P])
        .transpose([2, 0, 1, 3]);
  return folded.reshape([0, ...stack, M, P]);
}

/** A row that is done keeps its value through the later rounds. */
function unrolled(
  { body, limit, shape }: Instruction & { op: "loop" },
  operands: readonly Lifted[],
  zeros: Value,
): Lifted {
  if (limit * body.instructions.length > MOST_UNROLLED)
    refuse(
      `A plugin repeats a step up to ${limit} times, which is too long to write out. Serve it with loadModel.`,
    );
  let carried = { value: withRows(operands[0], zeros), shape, perRow: true };
  let finished = constant(0, "bool");
  for (let round = 0; round < limit; round++) {
    const [next, done] = run(body, {
      read: ({ name }) => (name === "0" ? carried : operands[Number(name)]),
      zeros,
    });
    carried = { ...carried, value: where(finished, carried.value, next.value) };
    finished = finished.apply("Or", [
      reshaped(
        done,
        shape.map(() => 1),
      ).value.to("bool"),
    ]);
  }
  return carried;
}
