/** Compiles a map's terms for the one-accumulator machine of `native/kernels/map.cc`. */
import type { Address, Operation, Term } from "./operation.js";
import { type Buffer, flatten, type View } from "./view.js";

/** In the order of `Opcode` in `native/program.h`. */
// biome-ignore format: a list of names
const OPCODES = [
  "neg", "abs", "sign", "floor", "sqrt", "square", "exp", "log", "log1p", "tanh", "erf", "sin", "cos",
  "toFloat", "toInt", "seed", "draw",
  "load", "store", "add", "mul", "equal", "sub", "div", "maximum", "minimum", "less",
  "subSwapped", "divSwapped", "maximumSwapped", "minimumSwapped", "lessSwapped", "select",
] as const;

type Opcode = (typeof OPCODES)[number];

export interface Expression {
  /** The first operands, with no view twice. */
  readonly writes: readonly View[];
  readonly reads: readonly View[];
  /** How many operands follow the views. */
  readonly temporaries: number;
  /** Each is an opcode and two operands. */
  readonly code: readonly (readonly number[])[];
}

/** An input or a term's result. */
interface Value {
  /** The terms that read it, by position. */
  readonly readers: number[];
  /** Where it can be loaded from, once it can. */
  operand?: number;
}

export function compileExpression(map: Operation, addressOf: (buffer: Buffer) => Address): Expression {
  const terms = map.terms ?? [];
  const writes = map.writes.map(flatten);
  const { reads, inputs, results, args } = numberValues(terms, writes.length);
  const views = writes.length + reads.length;

  const code: number[][] = [];
  const emit = (opcode: Opcode, first = 0, second = 0): void => {
    code.push([OPCODES.indexOf(opcode), first, second]);
  };
  const free: number[] = [];
  let temporaries = 0;
  const spill = (value: Value): void => {
    value.operand = free.pop() ?? views + temporaries++;
    emit("store", value.operand);
  };
  /** Whether a store to this view would destroy an input that a later term reads. */
  const destroys = (write: View, now: number): boolean => {
    const { slot, offset } = addressOf(write.buffer);
    return reads.some((read, i) => {
      const other = addressOf(read.buffer);
      return other.slot === slot && other.offset === offset && (inputs[i].readers.at(-1) as number) > now;
    });
  };

  // By view, since the parts of a concatenation share one buffer.
  const outputs = new Map(map.writes.map((view, i) => [view, i]));
  const postponed = new Map<Value, number>();
  terms.forEach((term, now) => {
    const held = results[now - 1];
    const [first, second, third] = args[now];
    const swapped = args[now].length === 2 && first !== held && second === held;
    if (first !== held && !swapped) emit("load", first.operand);
    if (swapped) emit(swappedOpcode(term), first.operand);
    else if (isSquare(term, args[now])) emit("square");
    else if (term.op !== "copy") emit(term.op, term.parameter ?? second?.operand, third?.operand);

    for (const arg of new Set(args[now])) {
      const { operand = 0, readers } = arg;
      if (operand >= views && readers.at(-1) === now && !postponed.has(arg)) free.push(operand);
    }

    const value = results[now];
    const output = outputs.get(term.write);
    if (output === undefined) {
      if (!passesInRegisters(value, now + 1, terms, args)) spill(value);
    } else if (destroys(writes[output], now)) {
      spill(value);
      postponed.set(value, output);
    } else {
      value.operand = output;
      emit("store", output);
    }
  });
  for (const [value, output] of postponed) {
    emit("load", value.operand);
    emit("store", output);
  }
  return { writes, reads, temporaries, code };
}

/** Finds the distinct inputs, which are the operands from `firstOperand` on, and what each term reads. */
function numberValues(
  terms: readonly Term[],
  firstOperand: number,
): { reads: View[]; inputs: Value[]; results: Value[]; args: Value[][] } {
  const [reads, inputs, results]: [View[], Value[], Value[]] = [[], [], []];
  const computed = new Map<Buffer, Value>();
  const loaded = new Map<Buffer, Map<string, Value>>();
  const inputFor = (read: View): Value => {
    const view = flatten(read);
    const key = `${view.offset} ${view.shape} ${view.strides}`;
    const known = loaded.get(view.buffer) ?? new Map<string, Value>();
    loaded.set(view.buffer, known);
    if (!known.has(key)) {
      const value = { readers: [], operand: firstOperand + reads.length };
      known.set(key, value);
      inputs.push(value);
      reads.push(view);
    }
    return known.get(key) as Value;
  };
  const args = terms.map((term, now) => {
    const values = term.reads.map((view) => computed.get(view.buffer) ?? inputFor(view));
    for (const value of values) value.readers.push(now);
    results.push({ readers: [] });
    computed.set(term.write.buffer, results[now]);
    return values;
  });
  return { reads, inputs, results, args };
}

function isSquare({ op }: Term, [first, second]: readonly Value[]): boolean {
  return op === "mul" && first === second;
}

function swappedOpcode({ op }: Term): Opcode {
  return op === "add" || op === "mul" || op === "equal" ? op : (`${op}Swapped` as Opcode);
}

/** Whether the only reader of a value is the `next` term, which can take it from the accumulator. */
function passesInRegisters(
  value: Value,
  next: number,
  terms: readonly Term[],
  args: readonly Value[][],
): boolean {
  if (value.readers.some((reader) => reader !== next)) return false;
  if (value.readers.length > 1) return isSquare(terms[next], args[next]);
  return terms[next].op !== "select" || args[next][0] === value;
}
