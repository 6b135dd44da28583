/** Makes a table follow a schema. */
import { type Column, DataError, listNames, type Table, type Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import { type Chunk, parseNumber } from "@quantab/core/rows";
import { conformLabels } from "./categories.js";
import { conformDates, DAY_MS } from "./dates.js";
import { quote, rowsWhere, warn } from "./levels.js";
import { matchColumns, nearMiss } from "./names.js";
import { conformNumbers } from "./numbers.js";
import {
  type CategorySchema,
  type DateSchema,
  type NumberSchema,
  type Reading,
  readingOf,
  type Schema,
  scaleOf,
} from "./schema.js";
import { conformText, readTexts } from "./text/cells.js";

/** In training ranges beyond either end: a value past `warning` is reported, and one past `limit` is pulled in. */
const REACH = { warning: 0.5, limit: 10 };

/**
 * The schema's columns, found by name, in its order and of its kinds; other columns are passed over.
 *
 * Numbers and dates are finite or NaN: one far out of range is pulled in, with a warning. Numbers are divided by
 * their column's `scale`. A category's codes
 * index the schema's levels and one last level for anything unseen, and −1 is a gap. A column whose words are read
 * is such a category too, and has `texts`.
 */
export function conform(
  table: Chunk,
  schema: Schema,
): {
  /** The features. */
  table: Table;
  /** Absent keys, unseen labels and far values. */
  warnings: Warning[];
} {
  const warnings: Warning[] = [];
  const reading = readingOf(table, schema);
  const columns = findFeatures(table, schema, warnings).map((source, position): Column => {
    const wanted = schema.columns[position];
    if (wanted.kind === "category") return conformCategory(source, wanted, reading, warnings);
    if (wanted.kind === "text") return conformText(source, wanted, reading.gaps);
    if (wanted.kind === "number") warnings.push(...otherUnits(source, wanted, reading));
    const values =
      wanted.kind === "date"
        ? conformDates(source, wanted, reading, warnings)
        : conformNumbers(source, wanted, reading);
    const { name, kind, monotone } = wanted;
    const column = { name, kind, values: pullIn(values, wanted, reading, warnings) };
    return monotone ? { ...column, direction: monotone === "increasing" ? 1 : -1 } : column;
  });
  return { table: { rows: table.rows, columns }, warnings };
}

function findFeatures(table: Chunk, schema: Schema, warnings: Warning[]): Column[] {
  const names = schema.columns.map((column) => column.name);
  const found = matchColumns(table, names).map((column, i) => column ?? impliedGaps(table, names[i]));
  if (found.every((column) => column !== undefined)) return found;
  if (table.keyed) {
    // A key that one row lacks is a gap, so it is one whatever rows come with it.
    const used = new Set(found);
    const spare = table.columns.filter((column) => !used.has(column)).map(({ name }) => name);
    const values = new Float64Array(table.rows).fill(NaN);
    const rows = rowsWhere(values, Number.isNaN, table.firstRow);
    return names.map((name, position) => {
      if (found[position]) return found[position];
      const near = nearMiss(name, spare);
      const hint = near === undefined ? "" : ` Is ${JSON.stringify(near)} meant for it?`;
      const message = `There is no key ${JSON.stringify(name)} in ${rows.phrase}, so it is read as a gap.${hint}`;
      warnings.push(warn("missing_column", name, message, rows));
      return { name, kind: "number", values };
    });
  }
  const missing = names.filter((_, position) => !found[position]);
  throw new DataError(
    `The table lacks the column${missing.length > 1 ? "s" : ""} ${listNames(missing)}. ` +
      `The model needs ${listNames(names)}; a value that is unknown may be empty or null.`,
    { code: "missing_column", column: missing[0], missing, choices: names },
  );
}

/** An absent column is all gaps in a table without rows, and for "address.city" where "address" is null. */
function impliedGaps(table: Table, name: string): Column | undefined {
  if (table.rows === 0) return { name, kind: "number", values: new Float64Array() };
  return table.columns.find(
    (parent) =>
      name.startsWith(`${parent.name}.`) && parent.kind === "number" && parent.values.every(Number.isNaN),
  );
}

function conformCategory(
  source: Column,
  schema: CategorySchema,
  reading: Reading,
  warnings: Warning[],
): Column {
  const { name } = schema;
  const { codes, levels, unseen, respelled } = conformLabels(source, schema, reading);
  if (unseen.length > 0) {
    const more = unseen.length > 3 ? ` and ${unseen.length - 3} more` : "";
    const rows = rowsWhere(codes, (code) => code === schema.levels.length, reading.firstRow);
    const message = `Column ${JSON.stringify(name)} holds ${unseen.slice(0, 3).map(quote).join(", ")}${more}, which training did not see. The prediction goes ${schema.text ? "by the words alone" : "without it"} in ${rows.phrase}.`;
    warnings.push(warn("unseen_category", name, message, rows));
  }
  if (respelled.length > 0) {
    const rows = nameRows(respelled, reading.firstRow);
    const message = `Column ${JSON.stringify(name)} has other digits than training in ${rows.phrase}. Each is taken for the label of equal value, such as ${quote(levels[codes[respelled[0]]])}.`;
    warnings.push(warn("respelled_category", name, message, rows));
  }
  return {
    name,
    kind: "text",
    codes,
    levels,
    ...(schema.text && { texts: readTexts(source, reading.gaps) }),
  };
}

function otherUnits(
  source: Column,
  { name, unit, otherUnits: units }: NumberSchema,
  { firstRow }: Reading,
): Warning[] {
  if (!units || source.kind !== "text") return [];
  const foreign = source.levels.map((level) => units.includes(parseNumber(level)?.unit ?? ""));
  const rows = rowsWhere(source.codes, (code) => foreign[code], firstRow);
  const message = `Column ${JSON.stringify(name)} is in ${JSON.stringify(unit)}, so what is in ${listNames(units)} is read as a gap, in ${rows.phrase}. Convert it to use it.`;
  return rows.details.count > 0 ? [warn("other_unit", name, message, rows)] : [];
}

/** The width of the training range, as conformed. Dates run on past training by their nature, so theirs is at least a year. */
export function spanOf(schema: NumberSchema | DateSchema): number {
  const [low, high] = [schema.low / scaleOf(schema), schema.high / scaleOf(schema)];
  return schema.kind === "date" ? Math.max(high - low, 365 * DAY_MS) : high - low || Math.abs(high) || 1;
}

function pullIn(
  source: Float64Array,
  schema: NumberSchema | DateSchema,
  { firstRow }: Reading,
  warnings: Warning[],
): Float64Array {
  const { name, kind } = schema;
  const scale = scaleOf(schema);
  const values = scale === 1 ? source : source.map((value) => value / scale);
  const [low, high] = [schema.low / scale, schema.high / scale];
  const span = spanOf(schema);
  const beyond = (reach: number): number[] => [low - reach * span, high + reach * span];
  const [least, most] = beyond(REACH.warning);
  let row = 0;
  while (row < values.length && !(values[row] < least || values[row] > most)) row++;
  if (row === values.length) return values;
  const show = (value: number): string => (kind === "date" ? new Date(value).toJSON() : String(value));
  const rows = rowsWhere(values, (value) => value < least || value > most, firstRow);
  const message = `Column ${JSON.stringify(name)} holds ${show(source[row])}, far outside the ${show(schema.low)} to ${show(schema.high)} of training. Predictions are unreliable in ${rows.phrase}.`;
  warnings.push(warn("out_of_range", name, message, rows));
  const [floor, ceiling] = beyond(REACH.limit);
  return values.map((value) => Math.min(Math.max(value, floor), ceiling));
}
