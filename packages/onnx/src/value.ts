/**
 * An ONNX graph as expressions. A value is an operator with its inputs, so nothing is global, and what no output needs
 * is never written. Axes everywhere: N rows, which is left free; F features, C classes, K members.
 */

export type ElementType = "float" | "double" | "int64" | "uint8" | "bool" | "string";

/** Numbers that the file holds. */
export interface Literal {
  readonly type: ElementType;
  readonly shape: readonly number[];
  readonly data: ArrayLike<number>;
}

/** Plain numbers are integers. */
export type Attribute = number | string | readonly number[] | readonly string[] | Float32Array | Literal;

/** A number, or one for each position of the last axis, stands for a constant of the other side's type. */
export type Operand = Value | number | readonly number[];

export class Value {
  /** The operator, after its domain if it has one; or "Input" or "Constant". */
  readonly op: string;
  readonly type: ElementType;
  readonly inputs: readonly Value[];
  readonly attributes: Readonly<Record<string, Attribute>>;

  constructor(op: string, type: ElementType, inputs: readonly Value[], attributes: Value["attributes"] = {}) {
    this.op = op;
    this.type = type;
    this.inputs = inputs;
    this.attributes = attributes;
  }

  /** An operator with this as its first input. */
  apply(op: string, others: readonly Operand[] = [], attributes = {}, type = this.type): Value {
    const operands = others.map((other) => (other instanceof Value ? other : constant(other, this.type)));
    return new Value(op, type, [this, ...operands], attributes);
  }
  to(type: ElementType): Value {
    return type === this.type ? this : this.apply("Cast", [], { to: TYPE_CODES[type] }, type);
  }

  add(other: Operand): Value {
    return this.apply("Add", [other]);
  }
  sub(other: Operand): Value {
    return this.apply("Sub", [other]);
  }
  mul(other: Operand): Value {
    return this.apply("Mul", [other]);
  }
  div(other: Operand): Value {
    return this.apply("Div", [other]);
  }
  /** Runtimes differ on what this and {@link Value.min} make of NaN. {@link Value.clamp} keeps it. */
  max(other: Operand): Value {
    return this.apply("Max", [other]);
  }
  min(other: Operand): Value {
    return this.apply("Min", [other]);
  }
  clamp(low: Operand, high: Operand): Value {
    return where(this.less(low), low, where(this.greater(high), high, this));
  }
  floor(): Value {
    return this.apply("Floor");
  }
  /** Like JavaScript's, a double that holds the nearest float32. */
  fround(): Value {
    return this.to("float").to("double");
  }

  less(other: Operand): Value {
    return this.apply("Less", [other], {}, "bool");
  }
  greater(other: Operand): Value {
    return this.apply("Greater", [other], {}, "bool");
  }
  equal(other: Operand): Value {
    return this.apply("Equal", [other], {}, "bool");
  }
  isNaN(): Value {
    return this.apply("IsNaN", [], {}, "bool");
  }

  /** A length of 0 stays as it was, and one of −1 takes what is left. */
  reshape(shape: readonly number[]): Value {
    return this.apply("Reshape", [integers(shape)]);
  }
  transpose(perm: readonly number[]): Value {
    return this.apply("Transpose", [], { perm });
  }
  /** Picks along an axis. */
  gather(positions: Value | readonly number[], axis: number): Value {
    return this.apply("Gather", [positions instanceof Value ? positions : integers(positions)], { axis });
  }
  /** The axes stay, with length 1, unless `keep` is false. */
  reduce(op: "Sum" | "Mean" | "Min" | "Max", axes: readonly number[], keep = true): Value {
    return this.apply(`Reduce${op}`, [integers(axes)], { keepdims: Number(keep) });
  }
  /** The int64 positions that sort the last axis, of this length, upwards. Ties keep their order. */
  argsort(length: number): Value {
    return this.apply("TopK", [integers([length])], { largest: 0 }, "int64");
  }
  /** Picks within each row of the last axis. */
  takeAlong(positions: Value): Value {
    return this.apply("GatherElements", [positions], { axis: -1 });
  }
}

/** As `TensorProto.DataType` numbers them. */
export const TYPE_CODES = { float: 1, uint8: 2, int64: 7, string: 8, bool: 9, double: 11 } as const;

export function constant(
  values: number | ArrayLike<number>,
  type: ElementType = "double",
  shape: readonly number[] = typeof values === "number" ? [] : [values.length],
): Value {
  const data = typeof values === "number" ? [values] : values;
  return new Value("Constant", type, [], { value: { type, shape, data } });
}

export function integers(values: number | ArrayLike<number>): Value {
  return constant(values, "int64");
}

/** The side that is not chosen may hold NaN. */
export function where(condition: Value, yes: Operand, no: Operand): Value {
  const { type } = [yes, no].find((side) => side instanceof Value) ?? { type: "double" as const };
  const sides = [yes, no].map((side) => (side instanceof Value ? side : constant(side, type)));
  return new Value("Where", type, [condition, ...sides]);
}

export function concat(parts: readonly Value[], axis = 1): Value {
  return parts.length === 1 ? parts[0] : new Value("Concat", parts[0].type, parts, { axis });
}

export function sum(terms: readonly Value[]): Value {
  return terms.reduce((total, term) => total.add(term));
}
