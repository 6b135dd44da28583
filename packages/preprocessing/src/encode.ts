/** Stores an encoder, checks it and applies it. */
import type { Inputs, Json, Stored, Table } from "@quantab/core";
import { alongCurve, type Curve, curveOf } from "./curve.js";
import { type Feature, featureFunction, RULES } from "./features.js";
import { type Place, withDiagonals } from "./places.js";
import { type ColumnSchema, damaged, HUGE, isWorded, type Schema } from "./schema.js";
import { addedBy, restoreText, storeText, type TextEncoder, withText } from "./text/columns.js";

/** A feature in a model file: its rule, column, cardinality and the length of its table. */
type Entry = [rule: Feature["rule"], column: number, cardinality: number, size: number];

/** Tables of values need float64, as times do; the long ones, of levels, do not. */
const TENSORS = { value: Float64Array, level: Float32Array } as const;

/** The features as a model file holds them: a line each, and their tables end to end. Beside them is what adds columns. */
export function storeFeatures(
  features: readonly Feature[],
  text?: TextEncoder,
  places: readonly Place[] = [],
): Stored {
  const tensors = Object.entries(TENSORS).map(([name, Values]) => {
    const own = features.filter(({ rule }) => RULES[rule] === name);
    const data = new Values(own.reduce((size, { table }) => size + table.length, 0));
    let start = 0;
    for (const { table } of own) {
      data.set(table, start);
      start += table.length;
    }
    return [name, { shape: [data.length], data }] as const;
  });
  const entries = features.map((f): Entry => [f.rule, f.column, f.cardinality, f.table.length]);
  const ofText = text && storeText(text);
  return {
    state: { features: entries, ...(ofText && { text: ofText.state }), ...(places.length > 0 && { places }) },
    tensors: { ...Object.fromEntries(tensors.filter(([, { data }]) => data.length > 0)), ...ofText?.tensors },
  };
}

function textOf({ state, tensors }: Stored): TextEncoder | undefined {
  const own = (state as { text?: Json } | null)?.text;
  return own === undefined ? undefined : restoreText({ state: own, tensors });
}

export function placesOf({ state }: Stored): Place[] {
  const places = (state as { places?: Place[] } | null)?.places ?? [];
  if (!Array.isArray(places) || !places.every((place) => Array.isArray(place) && place.length === 2))
    throw damaged("preprocessing");
  return places;
}

export function restoreFeatures({ state, tensors }: Stored): Feature[] {
  const entries = (state as { features?: Entry[] } | null)?.features;
  if (!Array.isArray(entries)) throw damaged("preprocessing");
  const starts = { value: 0, level: 0 };
  return entries.map((entry) => {
    const [rule, column, cardinality, size] = Array.isArray(entry) ? entry : ([] as unknown as Entry);
    const counted = [column, cardinality, size].every((count) => Number.isInteger(count) && count >= 0);
    if (!counted || typeof rule !== "string" || !Object.hasOwn(RULES, rule)) throw damaged("preprocessing");
    const name = RULES[rule];
    const table = tensors[name]?.data.subarray(starts[name], starts[name] + size) ?? [];
    if (table.length !== size) throw damaged("preprocessing");
    starts[name] += size;
    return { rule, column, cardinality, table };
  });
}

/**
 * Checks an encoder that was read from a file against its checked schema, and throws a `DataError` unless it
 * gives finite numbers and valid codes for every row. Returns the inputs of no rows, which have its shape.
 */
export function checkEncoder(encoder: Stored, schema: Schema): Inputs {
  const features = restoreFeatures(encoder);
  const text = textOf(encoder);
  const columns = [...schema.columns];
  for (const { column, embedded } of text?.readers ?? []) {
    const fits = columns[column] && isWorded(columns[column]) && embedded === (schema.textModel?.width ?? 0);
    if (!fits) throw damaged("preprocessing");
  }
  const coordinates = placesOf(encoder).flat();
  if (coordinates.some((position) => columns[position]?.kind !== "number")) throw damaged("preprocessing");
  const added = (text ? addedBy(text) : 0) + coordinates.length;
  columns.push(...new Array(added).fill({ name: "", kind: "number" }));
  if (!features.every((feature) => isSound(feature, columns[feature.column]))) throw damaged("preprocessing");
  return allocate(compile(encoder, features, text).steps, 0);
}

function isSound({ rule, cardinality, table }: Feature, source?: ColumnSchema): boolean {
  const levels =
    source?.kind === "text" ? (source.recurring ?? []) : source?.kind === "category" && source.levels;
  const numbers = Array.from(table);
  if (!source || !!levels !== (rule === "lookup")) return false;
  if (!numbers.every((value) => Math.abs(value) <= 1e3 * HUGE)) return false;
  const rises = (values: number[]): boolean => values.every((value, i) => i === 0 || value > values[i - 1]);
  if (levels) {
    const valid = (value: number): boolean =>
      cardinality === 0 || (Number.isInteger(value) && value >= 0 && value <= cardinality);
    return numbers.length === levels.length + 2 && cardinality <= numbers.length && numbers.every(valid);
  }
  if (cardinality !== (rule === "weekday" ? 7 : rule === "binary" ? 2 : 0)) return false;
  switch (rule) {
    case "landmarks":
      return numbers.length >= 2 && numbers.every((value, i) => i === 0 || value >= numbers[i - 1]);
    case "curve": {
      const half = numbers.length / 2;
      const [knots, images] = [numbers.slice(0, half), numbers.slice(half)];
      const bounded = images.every((image) => Math.abs(image) < 10);
      return half >= 2 && Number.isInteger(half) && rises(knots) && rises(images) && bounded;
    }
    case "phase":
      return numbers.length === 1 && numbers[0] >= 1;
    case "raw":
    case "clip":
      return numbers.length === 2 && numbers[1] > 0;
    default:
      return numbers.length === (rule === "binary" ? 2 : 0);
  }
}

/** The inputs of no rows, for an encoder that needs no checking. */
export function layoutOf(encoder: Stored): Inputs {
  return allocate(restoreFeatures(encoder), 0);
}

function allocate(features: readonly Feature[], rows: number): Inputs {
  const cardinalities = features.map((feature) => feature.cardinality).filter((count) => count > 0);
  const numericCount = features.length - cardinalities.length;
  return {
    rows,
    numericCount,
    numeric: new Float32Array(rows * numericCount),
    cardinalities,
    categorical: new Int32Array(rows * cardinalities.length),
  };
}

/** A curve is applied by a direct call, since a call through a variable boxes its numbers. */
type Compiled = Feature & { readonly apply: Curve | ((cell: number) => number) };

const compiled = new WeakMap<Stored, { steps: Compiled[]; text?: TextEncoder }>();

/** It takes what a check has already restored. */
function compile(
  encoder: Stored,
  features?: readonly Feature[],
  text?: TextEncoder,
): { steps: Compiled[]; text?: TextEncoder } {
  const known = compiled.get(encoder) ?? {
    steps: (features ?? restoreFeatures(encoder)).map((feature) => ({
      ...feature,
      apply: feature.rule === "curve" ? curveOf(feature.table) : featureFunction(feature),
    })),
    text: text ?? textOf(encoder),
  };
  compiled.set(encoder, known);
  return known;
}

/** Rows are encoded in blocks, so that the row-major output stays in the cache while its columns are filled. */
const BLOCK_ROWS = 1024;

/** The inputs of a conformed table. Each row's inputs depend on that row alone. */
export function encode(features: Table, encoder: Stored): Inputs {
  return encodeAsNeeded(features, encoder)(features.rows);
}

/** As {@link encode}, for work that can start on the first rows. Each call gives the same inputs, filled up to `end`. */
export function encodeAsNeeded(features: Table, encoder: Stored): (end: number) => Inputs {
  const { text } = compile(encoder);
  const table = withDiagonals(text ? withText(features, text) : features, placesOf(encoder));
  return filler(table, encoder);
}

/** As {@link encode}, for a table that already has the columns which its text and places add. */
export function encodeColumns(features: Table, encoder: Stored): Inputs {
  return filler(features, encoder)(features.rows);
}

function filler(features: Table, encoder: Stored): (end: number) => Inputs {
  const { steps } = compile(encoder);
  const inputs = allocate(steps, features.rows);
  let filled = 0;
  return (end) => {
    for (; filled < end; filled += BLOCK_ROWS) encodeBlock(features, steps, inputs, filled);
    return inputs;
  };
}

function encodeBlock(features: Table, steps: readonly Compiled[], inputs: Inputs, start: number): void {
  const end = Math.min(start + BLOCK_ROWS, features.rows);
  let [numeric, categorical] = [0, 0];
  for (const { column, cardinality, apply } of steps) {
    const source = features.columns[column];
    const cells = source.kind === "text" ? source.codes : source.values;
    const output = cardinality > 0 ? inputs.categorical : inputs.numeric;
    const width = cardinality > 0 ? inputs.cardinalities.length : inputs.numericCount;
    const place = cardinality > 0 ? categorical++ : numeric++;
    if (typeof apply === "function")
      for (let row = start; row < end; row++) output[row * width + place] = apply(cells[row]);
    else for (let row = start; row < end; row++) output[row * width + place] = alongCurve(apply, cells[row]);
  }
}
