/**
 * Reads the pickles that `torch.save` writes. A pickle is a program for a stack machine, and Python's own
 * reader lets it call anything. This one builds only lists, maps and plain values, and whatever the caller's
 * fixed list of globals builds.
 */

export interface PickleRules {
  /** The value of a global such as "collections.OrderedDict". It throws for any that is not on its list. */
  global(name: string): unknown;
  /** The object for a reference to something outside the pickle. */
  persistent(id: unknown): unknown;
}

/** Tuples and lists become arrays, and dictionaries maps. Throws a plain error, whose message is a clause. */
export function unpickle(bytes: Uint8Array, rules: PickleRules): unknown {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const decoder = new TextDecoder();
  const stack: unknown[] = [];
  const marks: number[] = [];
  const memo = new Map<number, unknown>();
  let position = 0;

  const skip = (count: number): number => {
    if (position + count > bytes.length) throw new Error("its pickle ends early");
    position += count;
    return position - count;
  };
  const unsigned = (count: number): number => {
    const start = skip(count);
    return bytes.subarray(start, position).reduceRight((total, byte) => total * 256 + byte, 0);
  };
  const signed = (count: number): number => {
    const start = skip(count);
    return bytes
      .subarray(start, position)
      .reduceRight((total, byte, i) => total * 256 + (i === count - 1 && byte > 127 ? byte - 256 : byte), 0);
  };
  const text = (count: number): string => decoder.decode(bytes.subarray(skip(count), position));
  const line = (): string => {
    const end = bytes.indexOf(10, position);
    return text((end < 0 ? bytes.length : end) + 1 - position).slice(0, -1);
  };
  const pop = (count: number): unknown[] => {
    if (!(count >= 0 && count <= stack.length)) throw new Error("its pickle is out of order");
    return stack.splice(stack.length - count);
  };
  const popToMark = (): unknown[] => pop(stack.length - (marks.pop() ?? Number.NaN));
  const recall = (key: number): unknown => {
    if (!memo.has(key)) throw new Error("its pickle refers to something that it never stored");
    return memo.get(key);
  };
  const append = (items: readonly unknown[]): void => {
    const list = stack.at(-1);
    if (!Array.isArray(list)) throw new Error("its pickle appends to something that is no list");
    for (const item of items) list.push(item);
  };
  const assign = (pairs: readonly unknown[]): void => {
    const map = stack.at(-1);
    if (!(map instanceof Map)) throw new Error("its pickle sets a key of something that is no dictionary");
    for (let i = 0; i < pairs.length; i += 2) map.set(pairs[i], pairs[i + 1]);
  };
  const call = ([callee, args]: readonly unknown[]): unknown => {
    if (typeof callee !== "function" || !Array.isArray(args))
      throw new Error("its pickle calls a non-function");
    return callee(args);
  };

  /** The instructions of protocol 2 and the additions of protocol 4 that plain data needs, with Python's names. */
  const instructions: Readonly<Record<number, () => unknown>> = {
    128: () => skip(1), // PROTO
    149: () => skip(8), // FRAME
    40: () => marks.push(stack.length), // MARK
    78: () => stack.push(null), // NONE
    136: () => stack.push(true), // NEWTRUE
    137: () => stack.push(false), // NEWFALSE
    75: () => stack.push(unsigned(1)), // BININT1
    77: () => stack.push(unsigned(2)), // BININT2
    74: () => stack.push(signed(4)), // BININT
    138: () => stack.push(signed(unsigned(1))), // LONG1
    71: () => stack.push(view.getFloat64(skip(8))), // BINFLOAT
    88: () => stack.push(text(unsigned(4))), // BINUNICODE
    140: () => stack.push(text(unsigned(1))), // SHORT_BINUNICODE
    41: () => stack.push([]), // EMPTY_TUPLE
    133: () => stack.push(pop(1)), // TUPLE1
    134: () => stack.push(pop(2)), // TUPLE2
    135: () => stack.push(pop(3)), // TUPLE3
    116: () => stack.push(popToMark()), // TUPLE
    93: () => stack.push([]), // EMPTY_LIST
    97: () => append(pop(1)), // APPEND
    101: () => append(popToMark()), // APPENDS
    125: () => stack.push(new Map()), // EMPTY_DICT
    115: () => assign(pop(2)), // SETITEM
    117: () => assign(popToMark()), // SETITEMS
    113: () => memo.set(unsigned(1), stack.at(-1)), // BINPUT
    114: () => memo.set(unsigned(4), stack.at(-1)), // LONG_BINPUT
    148: () => memo.set(memo.size, stack.at(-1)), // MEMOIZE
    104: () => stack.push(recall(unsigned(1))), // BINGET
    106: () => stack.push(recall(unsigned(4))), // LONG_BINGET
    99: () => stack.push(rules.global(`${line()}.${line()}`)), // GLOBAL
    147: () =>
      stack.push(
        rules.global(
          pop(2)
            .filter((part) => typeof part === "string")
            .join("."),
        ),
      ), // STACK_GLOBAL
    81: () => stack.push(rules.persistent(pop(1)[0])), // BINPERSID
    82: () => stack.push(call(pop(2))), // REDUCE
    98: () => pop(1), // BUILD: a state dictionary's attributes, which hold only version numbers
  };

  const STOP = 0x2e;
  for (let code = unsigned(1); code !== STOP; code = unsigned(1)) {
    if (!(code in instructions))
      throw new Error(`its pickle has the unknown instruction 0x${code.toString(16)}`);
    instructions[code]();
  }
  return pop(1)[0];
}
