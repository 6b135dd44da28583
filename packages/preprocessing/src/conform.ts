/** Makes a table follow a schema. */
import { type Column, DataError, listNames, type Table, type Warning } from "@quantab/core";
import type { Chunk } from "@quantab/core/rows";
import { conformLabels } from "./categories.js";
import { conformDates, DAY_MS } from "./dates.js";
import { quote } from "./levels.js";
import { matchColumns } from "./names.js";
import { conformNumbers } from "./numbers.js";
import type { CategorySchema, DateSchema, NumberSchema, Schema } from "./schema.js";

/** In training ranges beyond either end: a value past `warning` is reported, and one past `limit` is pulled in. */
const REACH = { warning: 0.5, limit: 10 };

/**
 * The schema's columns, found by name, in its order and of its kinds; other columns are passed over.
 *
 * Numbers and dates are finite or NaN: one far out of range is pulled in, with a warning. A category's codes
 * index the schema's levels and one last level for anything unseen, and −1 is a gap.
 */
export function conform(
  table: Chunk,
  schema: Schema,
): {
  /** The features. */
  table: Table;
  /** Unseen labels and far values. */
  warnings: Warning[];
} {
  const warnings: Warning[] = [];
  const firstRow = table.firstRow ?? 0;
  const columns = findFeatures(table, schema).map((source, position): Column => {
    const wanted = schema.columns[position];
    if (wanted.kind === "category") return conformCategory(source, wanted, warnings);
    const values =
      wanted.kind === "date"
        ? conformDates(source, wanted, firstRow, warnings)
        : conformNumbers(source, wanted, firstRow);
    return { name: wanted.name, kind: wanted.kind, values: pullIn(values, wanted, warnings) };
  });
  return { table: { rows: table.rows, columns }, warnings };
}

function findFeatures(table: Table, schema: Schema): Column[] {
  const names = schema.columns.map((column) => column.name);
  const found = matchColumns(table, names).map((column, i) => column ?? impliedGaps(table, names[i]));
  if (found.every((column) => column !== undefined)) return found;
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

function conformCategory(source: Column, schema: CategorySchema, warnings: Warning[]): Column {
  const { column, unseen } = conformLabels(source, schema);
  if (unseen.length > 0) {
    const more = unseen.length > 3 ? ` and ${unseen.length - 3} more` : "";
    warnings.push({
      code: "unseen_category",
      message: `Column ${JSON.stringify(schema.name)} holds ${unseen.slice(0, 3).map(quote).join(", ")}${more}, which training did not see. Those rows are predicted without it.`,
      column: schema.name,
    });
  }
  return column;
}

function pullIn(values: Float64Array, schema: NumberSchema | DateSchema, warnings: Warning[]): Float64Array {
  const { name, kind, low, high } = schema;
  // Dates run on past training by their nature, so they get the reach of at least a year.
  const span = kind === "date" ? Math.max(high - low, 365 * DAY_MS) : high - low || Math.abs(high) || 1;
  const beyond = (reach: number): number[] => [low - reach * span, high + reach * span];
  const [least, most] = beyond(REACH.warning);
  let row = 0;
  while (row < values.length && !(values[row] < least || values[row] > most)) row++;
  if (row === values.length) return values;
  const show = (value: number): string => (kind === "date" ? new Date(value).toJSON() : String(value));
  warnings.push({
    code: "out_of_range",
    message: `Column ${JSON.stringify(name)} holds ${show(values[row])}, far outside the ${show(low)} to ${show(high)} of training. Predictions for such rows are unreliable.`,
    column: name,
  });
  const [floor, ceiling] = beyond(REACH.limit);
  return values.map((value) => Math.min(Math.max(value, floor), ceiling));
}
