/** A text column is interpreted level by level, never cell by cell. These are the shared steps. */
import { type Column, DataError, type Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import { isGap, spellValue, tidy } from "@quantab/core/rows";

/** A column of text, as a dictionary. */
export type TextColumn = Extract<Column, { kind: "text" }>;

/** The column as text, whatever it holds. */
export function asText(column: Column): TextColumn {
  if (column.kind === "text") return column;
  const positions = new Map<number, number>();
  const codes = new Int32Array(column.values.length);
  column.values.forEach((value, row) => {
    if (!Number.isNaN(value) && !positions.has(value)) positions.set(value, positions.size);
    codes[row] = positions.get(value) ?? -1;
  });
  const levels = [...positions.keys()].map((value) => spellValue(value, column.kind));
  return { name: column.name, kind: "text", codes, levels, written: column.written };
}

/** How many rows hold each level. Some levels have none, once rows have been selected. */
export function countLevels(column: TextColumn): Int32Array {
  return countSlots(column).subarray(1);
}

/** As {@link countLevels}, in the order of a lookup feature's table: the gaps come first. */
export function countSlots(column: TextColumn): Int32Array {
  const counts = new Int32Array(column.levels.length + 1);
  for (const code of column.codes) counts[code + 1]++;
  return counts;
}

/** True for text that stands for a gap among numbers or dates, though it could be a category's label. */
export function isPlaceholder(text: string): boolean {
  return isGap(text) || /^(-+|\.|none|nil|missing|unknown|undefined)$/i.test(tidy(text));
}

/** Ends the advice for stray text. */
export const OR_GAP = " If it marks a gap, name it when fitting, with --gaps.";

/** Why a cell cannot be read, and what to do about it. */
export interface Fault {
  readonly code: string;
  /** Follows "Column … ": "is numeric". */
  readonly expected: string;
  readonly advice: string;
}

/**
 * The value of each row, with `read` called once for each level in use. A fault becomes an error that names the
 * first row with that level; `firstRow` counts the rows before a chunk.
 */
export function readLevels(
  column: TextColumn,
  read: (level: number) => number | Fault,
  firstRow = 0,
): Float64Array {
  const known: (number | undefined)[] = new Array(column.levels.length);
  const values = new Float64Array(column.codes.length);
  for (let row = 0; row < values.length; row++) {
    const level = column.codes[row];
    const value = level < 0 ? NaN : (known[level] ?? read(level));
    if (typeof value !== "number") throw cellError(column.name, firstRow + row, column.levels[level], value);
    if (level >= 0) known[level] = value;
    values[row] = value;
  }
  return values;
}

/** The error for one cell. `row` counts from 0, and the message from 1. */
export function cellError(column: string, row: number, cell: string, fault: Fault): DataError {
  return new DataError(
    `Column ${JSON.stringify(column)} ${fault.expected}, but row ${row + 1} holds ${quote(cell)}. ${fault.advice}`,
    { code: fault.code, column, row: row + 1 },
  );
}

/** Some rows, as a warning names them. */
export type NamedRows = ReturnType<typeof nameRows>;

/** The rows whose cell passes `test`; `firstRow` counts the rows before a chunk. */
export function rowsWhere(
  cells: ArrayLike<number>,
  test: (cell: number) => boolean,
  firstRow = 0,
): NamedRows {
  const positions: number[] = [];
  for (let row = 0; row < cells.length; row++) if (test(cells[row])) positions.push(row);
  return nameRows(positions, firstRow);
}

/** A warning about one column: about `rows` of it, or else all. */
export function warn(code: string, column: string, message: string, rows?: NamedRows): Warning {
  return { code, message, column, details: { columns: [column], ...rows?.details } };
}

/** A cell for a message. */
export function quote(cell: string): string {
  return JSON.stringify(cell.length > 60 ? `${cell.slice(0, 60)}…` : cell);
}

/** The one thing that all witnesses say, if any speak and none disagree. */
export function unanimous<T>(witnesses: readonly (T | undefined)[]): T | undefined {
  const first = witnesses.find((witness) => witness !== undefined);
  return witnesses.every((witness) => witness === undefined || witness === first) ? first : undefined;
}
