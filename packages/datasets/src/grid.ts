/** Lines of cells, as CSV and spreadsheets hold them, into typed columns. */
import { DataError, type Table, type Warning, type Written } from "@quantab/core";
import { ColumnBuilder, checkTableSize, parseNumber, TABLE_LIMITS } from "@quantab/core/rows";
import { type Cells, extentOf, findHeader, isBlank, nameColumns } from "./header.js";
import { emptyFile } from "./streams.js";

/** The header is looked for among this many lines. */
const OPENING_LINES = 50;
const TOTAL = /^\s*(grand )?(totals?|sum)\s*:?\s*$/i;

/** Types the cells of a grid. */
export interface CellReader {
  /** The value of a cell in the column at `position`. `row` counts from the start of the table in the making. */
  read(cell: unknown, position: number, row: number): unknown;
  /** How that table's column was written. The next cell begins another table. */
  written?(position: number, rows: number): Written;
}

interface Line {
  readonly cells: Cells;
  readonly number: number;
}

/** Takes lines one by one, and passes over titles, blank lines, comments and a last line of totals. */
export class Grid {
  readonly #noun: string;
  readonly #reader: CellReader;
  readonly #warnings: Warning[];
  /** The lines that have come before the header is known. */
  #opening: Line[] | undefined = [];
  #filledLines = 0;
  #header: Cells = [];
  #names: string[] = [];
  #columns: ColumnBuilder[] = [];
  #rows = 0;
  #taken = false;
  /** A line that is one of totals if it turns out to be the last. */
  #total: Line | undefined;
  #totalIsLabel = false;
  /** The first blank line since the last row. */
  #blank: number | undefined;

  /** `noun` is what messages call a line. */
  constructor(noun: string, reader: CellReader, warnings: Warning[]) {
    this.#noun = noun;
    this.#reader = reader;
    this.#warnings = warnings;
  }

  /** The rows times the columns that it holds. */
  get cells(): number {
    return this.#rows * this.#names.length;
  }

  /** Appends the line with that number in the file. */
  add(cells: Cells, number: number): void {
    if (this.#opening) {
      // Of a run of blank lines, only the first is worth keeping.
      if (cells.every(isBlank) && (this.#opening.at(-1)?.cells ?? []).every(isBlank)) return;
      checkTableSize(0, extentOf(cells));
      this.#opening.push({ cells, number });
      if (!cells.every(isBlank) && ++this.#filledLines === OPENING_LINES) this.#begin(this.#opening);
      return;
    }
    if (cells.every(isBlank)) {
      this.#blank ??= number;
      return;
    }
    if (cells.length === 1 && this.#names.length > 1 && /^(#|\cZ)/.test(String(cells[0]))) return;
    if (this.#total) {
      this.#store(this.#total);
      this.#total = undefined;
      this.#totalIsLabel = true;
    }
    if (!this.#totalIsLabel && this.#rows > 1 && isTotal(cells)) this.#total = { cells, number };
    else this.#store({ cells, number });
  }

  /** The rows added since the last call. A column with no name and no values is left out. */
  take(): Table {
    const columns = this.#columns
      .map((column, i) => {
        const written = this.#reader.written?.(i, this.#rows);
        return { ...column.finish(this.#rows), ...(written && { written }) };
      })
      .filter((c, i) => !(isBlank(this.#header[i]) && c.kind === "number" && c.values.every(Number.isNaN)));
    const table = { rows: this.#rows, columns };
    this.#columns = this.#names.map((name) => new ColumnBuilder(name));
    this.#rows = 0;
    this.#taken = true;
    return table;
  }

  /** The last table, unless it is empty and not the first. */
  finish(): Table[] {
    if (this.#opening) this.#begin(this.#opening);
    if (this.#total)
      this.#warn("total_row", `The totals in ${this.#noun} ${this.#total.number} are left out.`);

    return this.#rows > 0 || !this.#taken ? [this.take()] : [];
  }

  #begin(lines: readonly Line[]): void {
    if (lines.length === 0) throw emptyFile();
    this.#opening = undefined;
    const filled = lines.filter((line) => !line.cells.every(isBlank));
    const at = findHeader(filled.map((line) => line.cells));
    const { cells, number } = filled[at];
    if (at > 0)
      this.#warn("title_rows", `The header is in ${this.#noun} ${number}; what is above it is left out.`);
    if (cells.some((cell) => String(cell).length > TABLE_LIMITS.cellLength)) {
      throw new DataError(`a name in the header is longer than ${TABLE_LIMITS.cellLength} characters.`, {
        code: "cell_too_long",
      });
    }
    this.#header = cells;
    this.#names = nameColumns(cells, Math.min(cells.length, TABLE_LIMITS.columns), this.#warnings);
    this.#columns = this.#names.map((name) => new ColumnBuilder(name));
    for (const line of lines) if (line.number > number) this.add(line.cells, line.number);
  }

  #store({ cells, number }: Line): void {
    const width = this.#columns.length;
    if (cells.length > width && extentOf(cells) > width) {
      throw new DataError(
        `${this.#noun} ${number} has ${extentOf(cells)} cells, but the header has ${width}. ` +
          "Name every column, and put quotes around a cell that holds the separator.",
        { code: "ragged_row", line: number },
      );
    }
    if (cells.length < width && cells.length < extentOf(this.#header)) {
      this.#warn(
        "short_rows",
        `There are fewer cells than names, first in ${this.#noun} ${number}. The missing ones are gaps.`,
      );
    }
    // Whoever pastes predictions beside the file must know that they will not line up.
    if (this.#blank)
      this.#warn("blank_rows", `Blank ${this.#noun}s are skipped, first ${this.#noun} ${this.#blank}.`);
    this.#blank = undefined;
    const count = Math.min(cells.length, width);
    for (let i = 0; i < count; i++)
      this.#columns[i].set(this.#rows, this.#reader.read(cells[i], i, this.#rows));
    checkTableSize(++this.#rows, width);
  }

  /** Warns once of each kind. */
  #warn(code: string, message: string): void {
    if (!this.#warnings.some((warning) => warning.code === code)) this.#warnings.push({ code, message });
  }
}

/** The word "Total", followed by nothing but numbers and blanks. */
function isTotal(cells: Cells): boolean {
  const label = cells.find((cell) => !isBlank(cell));
  if (typeof label !== "string" || !TOTAL.test(label)) return false;
  return cells.every((cell) => cell === label || isBlank(cell) || parseNumber(String(cell)) !== undefined);
}

/** Lines whose cells are already typed, as one table. */
export function tableFromLines(lines: readonly Cells[], warnings: Warning[]): Table {
  const grid = new Grid("row", { read: (cell) => cell }, warnings);
  for (const [position, cells] of lines.entries()) grid.add(cells, position + 1);
  return grid.finish()[0];
}
