/** Decides what each column of a training table means. */
import { type Column, listNames, type Table, UsageError, type Warning } from "@quantab/core";
import { isCode, type NumberReadings, parseNumber } from "@quantab/core/rows";
import { readFeatureLabels } from "./categories.js";
import { findOrder, readDates, withHyphens } from "./dates.js";
import { findLead, inSeconds } from "./durations.js";
import { withGaps } from "./gaps.js";
import { countsRows, numericIdentifier, textIdentifier } from "./identifiers.js";
import { asText, countLevels, isPlaceholder, quote, rowsWhere, type TextColumn, warn } from "./levels.js";
import { findColumn } from "./names.js";
import {
  findStyle,
  fitsStyle,
  lacksNumber,
  NOT_A_NUMBER,
  type NumberStyle,
  readStyled,
  styleOfFile,
} from "./numbers.js";
import { parseDate } from "./parse-date.js";
import { type ColumnSchema, type DateSchema, HUGE, type NumberSchema, type Schema } from "./schema.js";
import { describeText, readTexts } from "./text/cells.js";
import { isProse, kindOfText } from "./text/infer.js";

/** What the user says about the columns. Names are matched as {@link findColumn} matches them. */
export interface SchemaOptions {
  /** Columns that are no features: the target, a weight, and those to ignore. */
  readonly exclude: readonly string[];
  /** Columns that are categories, whatever they look like. */
  readonly categorical: readonly string[];
  /** Columns that are text, whatever they look like. */
  readonly text?: readonly string[];
  /** With false, no other column's words are read. */
  readonly words?: boolean;
  /** Columns that must be numbers. */
  readonly numeric?: readonly string[];
  /** Columns that must be dates. */
  readonly dates?: readonly string[];
  /** Follows the paper's protocol, in which no column is dropped as an identifier, and no category's words are read. */
  readonly literal?: boolean;
  /** Further spellings of a gap, such as "-999". The schema keeps them. */
  readonly gaps?: readonly string[];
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

/** What the user says of one column. */
interface Told extends Record<"category" | "text" | "words" | "literal", boolean> {
  readonly kind?: Quantities["kind"];
}

const OR_CATEGORY = " If the column is a category, name it as categorical.";
/** The most levels of a scale such as 0, 1, 2, 3+. */
const SHORT_SCALE = 12;
/** Encoders work in float32, and the paper's adds noise of 1e-5, so numbers of another magnitude are scaled. */
const ORDINARY = { least: 1e-6, most: 1e18 };

/**
 * Types each column as a number, a date, a category or text, and drops those that are empty, constant or identifiers.
 * Stray text in a column of numbers or dates is an error that names the row.
 */
export function inferSchema(table: Table, options: SchemaOptions): InferredSchema {
  const excluded = new Set(options.exclude.map((name) => findColumn(table, name, "ignored")));
  const categorical = new Set(options.categorical.map((name) => findColumn(table, name, "categorical")));
  const text = new Set(options.text?.map((name) => findColumn(table, name, "text")));
  const numeric = new Set(options.numeric?.map((name) => findColumn(table, name, "numeric")));
  const dates = new Set(options.dates?.map((name) => findColumn(table, name, "date")));
  const columns: ColumnSchema[] = [];
  const dropped: InferredSchema["dropped"] = [];
  const warnings: Warning[] = [];
  const { gaps = [] } = options;
  const writesNa = table.columns.some(
    ({ kind, written }) => kind === "number" && written?.words.includes("NA"),
  );
  for (const column of table.columns) {
    if (excluded.has(column)) continue;
    const doubts: Warning[] = [];
    const told: Told = {
      kind: numeric.has(column) ? "number" : dates.has(column) ? "date" : undefined,
      category: categorical.has(column),
      text: text.has(column),
      words: options.words !== false,
      literal: options.literal === true,
    };
    if (told.kind && [numeric, dates, categorical, text].filter((named) => named.has(column)).length > 1) {
      const message = `Column ${JSON.stringify(column.name)} is given two types. Leave out one.`;
      throw new UsageError(message, { code: "bad_option", column: column.name });
    }
    const result = describe(column, told, gaps, writesNa, doubts);
    if (typeof result === "string") dropped.push({ name: column.name, reason: result });
    else {
      columns.push(result);
      if (result.kind !== "text") warnings.push(...doubts);
    }
  }
  return { schema: { columns, reading: 2, ...(gaps.length > 0 && { gaps }) }, dropped, warnings };
}

/** The column's schema, or the reason to drop it. */
function describe(
  column: Column,
  told: Told,
  gaps: readonly string[],
  writesNa: boolean,
  doubts: Warning[],
): ColumnSchema | string {
  const { name } = column;
  const keep = told.category || told.literal || !!told.kind;
  const isText = (): boolean => told.text || (told.words && column.kind === "text" && isProse(column.levels));
  if (!told.category && !told.kind && isText()) {
    const texts = readTexts(column, gaps);
    const useless = saysNothing(
      texts.positions.length,
      countFilled(texts.positions),
      texts.distinct.length > 1,
    );
    return useless ?? describeText(name, texts);
  }
  const quantities = told.category ? undefined : quantitiesOf(withGaps(column, gaps), told.kind, doubts);
  if (quantities) return describeQuantities(quantities, keep, doubts);

  const { codes, levels } = readFeatureLabels(column, gaps, writesNa);
  const filled = countFilled(codes);
  const useless = saysNothing(codes.length, filled, levels.length > 1);
  if (useless) return useless;
  const wording = told.text ? "labels" : told.words && kindOfText(name, levels, filled);
  if (wording === "text" && !told.category) return describeText(name, readTexts(column, gaps));
  const reason = keep ? undefined : textIdentifier(name, levels, filled);
  return (
    reason ?? {
      name,
      kind: "category",
      levels,
      ...(wording && (told.text || !told.literal) && { text: true }),
    }
  );
}

function countFilled(codes: Int32Array): number {
  return codes.reduce((count, code) => count + Number(code >= 0), 0);
}

function quantitiesOf(column: Column, told: Told["kind"], warnings: Warning[]): Quantities | undefined {
  if (column.kind === "text" || (told && told !== column.kind))
    return interpret(asText(column), told, warnings);
  const { name, kind, values } = column;
  return kind === "date" ? { name, kind, values } : { name, kind, ...styleOfFile(column), values };
}

/** Text as numbers or times, unless it is a category. What it is `told` to be, it must be. */
function interpret(column: TextColumn, told: Told["kind"], warnings: Warning[]): Quantities | undefined {
  const { name, levels } = column;
  const counts = countLevels(column);
  const filled = [...counts.keys()].filter((level) => counts[level] > 0 && !isPlaceholder(levels[level]));
  const rowsOf = (some: number[]): number => some.reduce((total, level) => total + counts[level], 0);
  const rows = rowsOf(filled);
  const doubt = (odd: readonly number[], cause: (rows: string) => string): void => {
    const members = new Set(odd);
    const named = rowsWhere(column.codes, (code) => members.has(code));
    const message = `Column ${JSON.stringify(name)} is read as a category: ${cause(named.phrase)}.`;
    warnings.push(warn("mixed_column", name, message, named));
  };
  const holds = (what: Quantities["kind"], fits: (level: number) => boolean): boolean => {
    if (told) return what === told;
    const strays = filled.filter((level) => !fits(level));
    const strayRows = rowsOf(strays);
    if (2 * strayRows >= rows) return false;
    // A short scale with a recurring word, such as 0, 1, 2 and "3+", is a category with no mistake in it.
    const scale = filled.length <= SHORT_SCALE && strays.every((level) => counts[level] >= 5);
    if (strayRows <= 1 || (strayRows <= rows / 10 && !scale)) return true;
    doubt(
      strays,
      (where) => `most of it is ${what}s, but ${where} hold text such as ${quote(levels[strays[0]])}`,
    );
    return false;
  };

  const clock = findLead(filled.map((level) => levels[level]));
  const text = clock ? inSeconds(column, clock) : column;
  const numbers = text.levels.map(parseNumber);
  const numeric = filled.filter((level) => numbers[level]);
  if (
    !told &&
    !clock &&
    2 * rowsOf(numeric) > rows &&
    holdsCodes(numeric.map((level) => levels[level].trim()))
  ) {
    const codes = filled.filter((level) => isCode(levels[level].trim()));
    if (rowsOf(codes) < rows / 20)
      doubt(
        codes,
        (where) => `a few cells, such as ${quote(levels[codes[0]])}, are written as codes, in ${where}`,
      );
    return undefined;
  }

  let style: NumberStyle = { ...findStyle(column, clock ? [] : numbers), ...(clock && { clock }) };
  const units = [...groupByUnit(numeric, numbers)].sort(([, a], [, b]) => rowsOf(b) - rowsOf(a));
  // 23.4 kmpl beside 17.3 km/kg is a quantity in two units. 2A beside 3B is a label.
  const spaced = numeric.filter((level) => /\d\s+\p{L}/u.test(levels[level]));
  if (!style.unit && units.length > 1 && filled.length > SHORT_SCALE && 2 * rowsOf(spaced) > rows) {
    const [[unit, own], ...others] = units;
    const otherUnits = others.map(([other]) => other).filter((other) => other !== "");
    if (!told && rowsOf(own) < 0.9 * rows) {
      const all = listNames(
        units.map(([each]) => each),
        4,
      );
      doubt(
        others.flatMap(([, some]) => some),
        (where) => `it mixes the units ${all}, and ${where} are not in the first`,
      );
      return undefined;
    }
    style = { ...style, unit, ...(otherUnits.length > 0 && { otherUnits }) };
  }
  if (holds("number", (level) => fitsStyle(numbers[level], style) || lacksNumber(levels[level], style))) {
    const values = readStyled(text, numbers, style, {
      ...NOT_A_NUMBER,
      advice: NOT_A_NUMBER.advice + OR_CATEGORY,
    });
    return { name, kind: "number", ...style, values };
  }
  const dates = levels.map((level) => parseDate(told ? withHyphens(level) : level));
  if (!holds("date", (level) => dates[level] !== undefined)) return undefined;
  const first = findOrder(dates);
  return {
    name,
    kind: "date",
    ...(first && { first }),
    values: readDates(column, dates, first, OR_CATEGORY),
  };
}

/** The units of some levels, each with the levels that have it. Zero is zero in any unit. */
function groupByUnit(
  levels: readonly number[],
  numbers: readonly (NumberReadings | undefined)[],
): Map<string, number[]> {
  const groups = new Map<string, number[]>();
  for (const level of levels) {
    const reading = numbers[level];
    if (!reading || reading["."] === 0) continue;
    if (!groups.get(reading.unit)?.push(level)) groups.set(reading.unit, [level]);
  }
  return groups;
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
  const scale = kind === "number" ? findScale(values) : 1;
  let [low, high, finite] = [Infinity, -Infinity, 0];
  for (const value of values) {
    if (!(Math.abs(value) / scale <= HUGE)) continue;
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
      const message = `Column ${JSON.stringify(name)} rises by one with each row, and is used as a number. Ignore it if it only counts the rows.`;
      warnings.push(warn("row_counter", name, message));
    }
  }
  return { ...described, low, high, ...(scale !== 1 && { scale }) };
}

/** A power of two near the values, if all are tiny or most are huge. A lone 1e308 is a mistake, not a magnitude. */
function findScale(values: Float64Array): number {
  let [counted, great, most] = [0, 0, 0];
  for (let row = 0; row < values.length; row++) {
    const size = Math.abs(values[row]);
    if (!(size > 0 && size < Infinity)) continue;
    counted++;
    if (size > most) most = size;
    if (size > ORDINARY.most) great++;
  }
  if (counted === 0 || (most >= ORDINARY.least && 2 * great <= counted)) return 1;
  const sizes = values.map(Math.abs).filter((size) => size > 0 && size < Infinity);
  const typical = great > 0 ? sizes.sort()[counted >> 1] : most;
  return 2 ** Math.min(Math.floor(Math.log2(typical)), 1023);
}

/** Why a column tells no rows apart, if so. One value among gaps does, unless it is a lone remark. */
function saysNothing(rows: number, filled: number, varies: boolean): string | undefined {
  if (filled === 0) return "it is empty";
  if (filled === 1 && rows >= 20) return "it is empty but for one row";
  return filled === rows && !varies ? "it is constant" : undefined;
}
