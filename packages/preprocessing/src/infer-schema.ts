/** Decides what each column of a training table means. */
import type { Column, Table, Warning } from "@quantab/core";
import { isCode, parseNumber } from "@quantab/core/rows";
import { readLabels } from "./categories.js";
import { findOrder, readDates } from "./dates.js";
import { countsRows, numericIdentifier, textIdentifier } from "./identifiers.js";
import { countLevels, isPlaceholder, quote, type TextColumn } from "./levels.js";
import { findColumn } from "./names.js";
import { findStyle, fitsStyle, readStyled } from "./numbers.js";
import { parseDate } from "./parse-date.js";
import { type ColumnSchema, type DateSchema, HUGE, type NumberSchema, type Schema } from "./schema.js";

/** What the user says about the columns. Names are matched as {@link findColumn} matches them. */
export interface SchemaOptions {
  /** Columns that are no features: the target, a weight, and those to ignore. */
  readonly exclude: readonly string[];
  /** Columns that are categories, whatever they look like. */
  readonly categorical: readonly string[];
  /** Follows the paper's protocol, in which no column is dropped as an identifier. */
  readonly literal?: boolean;
}

/** What a training table holds. */
export interface InferredSchema {
  /** The features. */
  readonly schema: Schema;
  /** The columns that are of no use, each with a clause that follows "because". */
  readonly dropped: {
    /** The column. */
    name: string;
    /** Such as "it is empty". */
    reason: string;
  }[];
  /** Columns whose meaning is in doubt. */
  readonly warnings: Warning[];
}

/** A column that was read as numbers or times, with the way that it spelled them. */
type Quantities = { readonly values: Float64Array } & (
  | Omit<NumberSchema, "low" | "high">
  | Omit<DateSchema, "low" | "high">
);

const OR_CATEGORY = " If the column is a category, name it as categorical.";

/**
 * Types each column as a number, a date or a category, and drops those that are empty, constant or identifiers.
 * Stray text in a column of numbers or dates is an error that names the row.
 */
export function inferSchema(table: Table, options: SchemaOptions): InferredSchema {
  const excluded = new Set(options.exclude.map((name) => findColumn(table, name, "ignored")));
  const categorical = new Set(options.categorical.map((name) => findColumn(table, name, "categorical")));
  const columns: ColumnSchema[] = [];
  const dropped: InferredSchema["dropped"] = [];
  const warnings: Warning[] = [];
  for (const column of table.columns) {
    if (excluded.has(column)) continue;
    const forced = categorical.has(column);
    const keep = forced || options.literal === true;
    const doubts: Warning[] = [];
    const quantities = forced ? undefined : column.kind === "text" ? interpret(column, doubts) : column;
    const result = quantities ? describeQuantities(quantities, keep, doubts) : describeLabels(column, keep);
    if (typeof result === "string") dropped.push({ name: column.name, reason: result });
    else {
      columns.push(result);
      warnings.push(...doubts);
    }
  }
  return { schema: { columns }, dropped, warnings };
}

/** Text as numbers or times, unless it is a category. */
function interpret(column: TextColumn, warnings: Warning[]): Quantities | undefined {
  const { name, levels } = column;
  const counts = countLevels(column);
  const filled = [...counts.keys()].filter((level) => counts[level] > 0 && !isPlaceholder(levels[level]));
  const rowsOf = (some: number[]): number => some.reduce((total, level) => total + counts[level], 0);
  const rows = rowsOf(filled);
  const doubt = (cause: string): void => {
    const message = `Column ${JSON.stringify(name)} is read as a category: ${cause}.`;
    warnings.push({ code: "mixed_column", message, column: name });
  };
  const holds = (what: string, fits: (level: number) => boolean): boolean => {
    const strays = filled.filter((level) => !fits(level));
    const strayRows = rowsOf(strays);
    if (2 * strayRows >= rows) return false;
    // A short scale with a recurring word, such as 0, 1, 2 and "3+", is a category with no mistake in it.
    const scale = filled.length <= 12 && strays.every((level) => counts[level] >= 5);
    if (strayRows <= 1 || (strayRows <= rows / 10 && !scale)) return true;
    doubt(`most of it is ${what}, but ${strayRows} rows hold text such as ${quote(levels[strays[0]])}`);
    return false;
  };

  const numbers = levels.map(parseNumber);
  const numeric = filled.filter((level) => numbers[level]);
  if (2 * rowsOf(numeric) > rows && holdsCodes(numeric.map((level) => levels[level].trim()))) {
    const codes = filled.filter((level) => isCode(levels[level].trim()));
    if (rowsOf(codes) < rows / 20)
      doubt(`a few cells, such as ${quote(levels[codes[0]])}, are written as codes`);
    return undefined;
  }

  const style = findStyle(numbers);
  if (holds("numbers", (level) => fitsStyle(numbers[level], style))) {
    const values = readStyled(column, numbers, style, {
      code: "not_a_number",
      expected: "is numeric",
      advice: `Write it like 12.5, or leave it empty if unknown.${OR_CATEGORY}`,
    });
    return { name, kind: "number", ...style, values };
  }
  const dates = levels.map(parseDate);
  if (!holds("dates", (level) => dates[level] !== undefined)) return undefined;
  const first = findOrder(dates);
  return {
    name,
    kind: "date",
    ...(first && { first }),
    values: readDates(column, dates, first, OR_CATEGORY),
  };
}

/** Codes have leading zeros and no fractions, or are all of one great length. */
function holdsCodes(cells: readonly string[]): boolean {
  if (cells.some((cell) => /^0\d+$/.test(cell))) return !cells.some((cell) => /^-?\d*[.,]\d+$/.test(cell));
  return cells.some(isCode) && cells.every((cell) => cell.length >= 16 && !/[.,]/.test(cell));
}

/** The column's schema, or the reason to drop it. */
function describeQuantities(
  quantities: Quantities,
  keep: boolean,
  warnings: Warning[],
): ColumnSchema | string {
  const { values, ...described } = quantities;
  const { name, kind } = described;
  let [low, high, finite] = [Infinity, -Infinity, 0];
  for (const value of values) {
    if (!(Math.abs(value) <= HUGE)) continue;
    if (value < low) low = value;
    if (value > high) high = value;
    finite++;
  }
  const useless = saysNothing(values.length, finite, low < high);
  if (useless) return useless;
  if (kind === "number" && !keep) {
    const reason = numericIdentifier(name, values);
    if (reason) return reason;
    if (values.length >= 20 && countsRows(values)) {
      warnings.push({
        code: "row_counter",
        message: `Column ${JSON.stringify(name)} rises by one with each row, and is used as a number. Ignore it if it only counts the rows.`,
        column: name,
      });
    }
  }
  return { ...described, low, high };
}

/** The column's schema, or the reason to drop it. */
function describeLabels(column: Column, keep: boolean): ColumnSchema | string {
  const { codes, levels } = readLabels(column);
  const filled = codes.reduce((count, code) => count + Number(code >= 0), 0);
  const reason =
    saysNothing(codes.length, filled, levels.length > 1) ??
    (keep ? undefined : textIdentifier(column.name, levels, filled));
  return reason ?? { name: column.name, kind: "category", levels };
}

/** Why a column tells no rows apart, if so. One value among gaps does, unless it is a lone remark. */
function saysNothing(rows: number, filled: number, varies: boolean): string | undefined {
  if (filled === 0) return "it is empty";
  if (filled === 1 && rows >= 20) return "it is empty but for one row";
  return filled === rows && !varies ? "it is constant" : undefined;
}
