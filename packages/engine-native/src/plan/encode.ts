/** Writes a plan as the numbers that `native/program.cc` parses and checks. Each list begins with its length. */
import { compileExpression } from "./expression.js";
import { type ExecutionPlan, KINDS } from "./operation.js";
import type { Buffer, View } from "./view.js";

/** In the order of `Use` in `native/program.h`. */
const USES = ["scratch", "read", "updated", "input", "output"] as const;

export function encode(plan: ExecutionPlan): Float64Array {
  const words: number[] = [];
  const list = <Item>(items: readonly Item[], write: (item: Item) => void): void => {
    words.push(items.length);
    for (const item of items) write(item);
  };

  const program = ({ slots, operations, addressOf }: ExecutionPlan): void => {
    const numbers = new Map(slots.map((slot, i) => [slot, i]));
    const view = ({ buffer, offset, shape, strides }: View): void => {
      const address = addressOf(buffer);
      words.push(numbers.get(address.slot) as number, address.offset + offset);
      list([...shape.keys()], (axis) => words.push(shape[axis], strides[axis]));
    };

    const written = writtenSlots({ slots, operations, addressOf });
    list(slots, (slot) => words.push(slot.size, USES.indexOf(useOf(slot, written.has(slot)))));
    list(operations, (operation) => {
      const expression = operation.kind === "map" ? compileExpression(operation, addressOf) : undefined;
      const { writes, reads } = expression ?? operation;
      words.push(KINDS.indexOf(operation.kind));
      list(writes, view);
      list(reads, view);
      list(expression ? [expression.temporaries] : (operation.settings ?? []), (setting) =>
        words.push(setting),
      );
      list(expression?.code ?? [], (instruction) => words.push(...instruction));
      if (operation.body) program(operation.body);
    });
  };

  program(plan);
  return Float64Array.from(words);
}

/** The positions of the variables that an encoded plan updates. */
export function updatedSlots(words: Float64Array): number[] {
  return Array.from({ length: words[0] }, (_, slot) => slot).filter(
    (slot) => USES[words[2 + 2 * slot]] === "updated",
  );
}

export function writtenSlots({ operations, addressOf }: ExecutionPlan): Set<Buffer> {
  return new Set(operations.flatMap(({ writes }) => writes.map(({ buffer }) => addressOf(buffer).slot)));
}

function useOf({ role }: Buffer, written: boolean): (typeof USES)[number] {
  if (role === "constant") return "read";
  if (role === "variable") return written ? "updated" : "read";
  return role;
}
