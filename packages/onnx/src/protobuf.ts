/** Writes a graph as an ONNX file. The field numbers are those of `onnx.proto`. */
import { topologicalOrder } from "@quantab/tensor/internal";
import { PbfWriter } from "pbf";
import { type Attribute, type Literal, TYPE_CODES, type Value } from "./value.js";

/** An input or an output, of shape [rows, width]. */
export interface Port {
  readonly name: string;
  readonly value: Value;
  readonly width: number;
  readonly description: string;
}

export interface OnnxGraph {
  readonly inputs: readonly Port[];
  readonly outputs: readonly Port[];
  readonly metadata: Readonly<Record<string, string>>;
}

/** Those of ONNX 1.15. Operator set 20 is the first that matches strings against a pattern. */
const VERSIONS = { ir: 9, operators: { "": 20, "ai.onnx.ml": 3 } };
/** Constants up to this size are compared by content, and larger ones by identity. */
const MOST_COMPARED = 4096;

export function writeOnnx(graph: OnnxGraph): Uint8Array {
  const out = new PbfWriter();
  out.writeVarintField(1, VERSIONS.ir);
  out.writeStringField(2, "quantab");
  nested(out, 7, () => writeGraph(out, graph));
  for (const [domain, version] of Object.entries(VERSIONS.operators)) {
    nested(out, 8, () => {
      out.writeStringField(1, domain);
      out.writeVarintField(2, version);
    });
  }
  for (const [key, value] of Object.entries(graph.metadata)) {
    nested(out, 14, () => {
      out.writeStringField(1, key);
      out.writeStringField(2, value);
    });
  }
  return out.finish();
}

function nested(out: PbfWriter, field: number, write: () => void): void {
  out.writeMessage(field, write, undefined);
}

function writeGraph(out: PbfWriter, { inputs, outputs }: OnnxGraph): void {
  const ports = [...inputs, ...outputs];
  const names = new Map(ports.map(({ value, name }) => [value, name]));
  // Any name may be a column's.
  let prefix = "_";
  while (ports.some(({ name }) => name.startsWith(prefix))) prefix += "_";

  const constants = new Map<unknown, Map<string, string>>();
  const roots = outputs.map(({ value }) => value);
  for (const [i, value] of topologicalOrder(roots, ({ inputs }) => inputs).entries()) {
    const name = names.get(value) ?? prefix + i;
    names.set(value, name);
    if (value.op === "Constant") {
      const literal = value.attributes.value as Literal;
      const content = literal.data.length > MOST_COMPARED ? literal.data : Array.from(literal.data).join();
      const [forms, form] = [constants.get(content) ?? new Map(), `${literal.type} ${literal.shape}`];
      if (forms.has(form)) names.set(value, forms.get(form));
      else nested(out, 5, () => writeTensor(out, literal, name));
      constants.set(content, forms.set(form, names.get(value)));
    } else if (value.op !== "Input") nested(out, 1, () => writeNode(out, value, names, prefix + i));
  }
  out.writeStringField(2, "quantab");
  for (const port of inputs) nested(out, 11, () => writePort(out, port));
  for (const port of outputs) nested(out, 12, () => writePort(out, port));
}

function writeNode(out: PbfWriter, value: Value, names: ReadonlyMap<Value, string>, id: string): void {
  for (const input of value.inputs) out.writeStringField(1, names.get(input) as string);
  // Of its two results, only the positions are used.
  if (value.op === "TopK") out.writeStringField(2, `${id}v`);
  out.writeStringField(2, names.get(value) as string);
  // An older runtime names the nodes that it fuses after these, and wants no two alike.
  out.writeStringField(3, id);
  const dot = value.op.lastIndexOf(".");
  out.writeStringField(4, value.op.slice(dot + 1));
  if (dot > 0) out.writeStringField(7, value.op.slice(0, dot));
  for (const [name, attribute] of Object.entries(value.attributes)) {
    nested(out, 5, () => {
      out.writeStringField(1, name);
      out.writeVarintField(20, writeAttribute(out, attribute));
    });
  }
}

/** Returns its `AttributeType`. */
function writeAttribute(out: PbfWriter, attribute: Attribute): number {
  if (typeof attribute === "number") {
    out.writeVarintField(3, attribute);
    return 2;
  }
  if (typeof attribute === "string") {
    out.writeStringField(4, attribute);
    return 3;
  }
  if ("shape" in attribute) {
    nested(out, 5, () => writeTensor(out, attribute, ""));
    return 4;
  }
  if (attribute instanceof Float32Array) {
    out.writePackedFloat(7, Array.from(attribute));
    return 6;
  }
  if (typeof attribute[0] === "number") {
    out.writePackedVarint(8, attribute as number[]);
    return 7;
  }
  for (const text of attribute as string[]) out.writeStringField(9, text);
  return 8;
}

function writeTensor(out: PbfWriter, { type, shape, data }: Literal, name: string): void {
  out.writePackedVarint(1, [...shape]);
  out.writeVarintField(2, TYPE_CODES[type]);
  out.writeStringField(8, name);
  const values =
    type === "int64"
      ? BigInt64Array.from(Array.from(data), BigInt)
      : new (type === "float" ? Float32Array : type === "double" ? Float64Array : Uint8Array)(data);
  out.writeBytesField(9, new Uint8Array(values.buffer));
}

function writePort(out: PbfWriter, { name, value, width, description }: Port): void {
  const writeShape = (): void => {
    nested(out, 1, () => out.writeStringField(2, "rows"));
    nested(out, 1, () => out.writeVarintField(1, width));
  };
  const writeType = (): void => {
    out.writeVarintField(1, TYPE_CODES[value.type]);
    nested(out, 2, writeShape);
  };
  out.writeStringField(1, name);
  nested(out, 2, () => nested(out, 1, writeType));
  out.writeStringField(3, description);
}
