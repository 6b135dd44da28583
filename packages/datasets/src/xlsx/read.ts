/** Excel workbooks. */
import { DataError, isQuantabError, listNames, unknownName } from "@quantab/core";
import { Grid, type Line } from "../grid.js";
import type { KeptCell, Piece } from "../kept.js";
import type { Reading } from "../reading.js";
import { openArchive } from "./archive.js";
import { readCell } from "./cells.js";
import { readWorkbook, type Sheet, type Workbook } from "./workbook.js";
import { type Attributes, visit } from "./xml.js";

/** The most cells, filled or not, that the sheets which are read may span. */
const AREA_LIMIT = 20_000_000;

/** The rows of a sheet that hold something. */
interface Contents {
  readonly lines: readonly (Line & { readonly cells: unknown[] })[];
  readonly width: number;
  /** How many cells are filled. */
  readonly size: number;
}

/** The sheet that is named, or the fullest visible one. A formula gives the value that was last computed for it. */
export function readXlsx(file: ArrayBuffer, reading: Reading): Piece {
  try {
    const part = openArchive(new Uint8Array(file));
    const book = readWorkbook(part);
    let room = AREA_LIMIT;
    const read = ({ path }: Sheet): Contents => {
      const contents = readSheet(part(path), book, room, reading.keep.length > 0);
      room -= contents.width * (contents.lines.at(-1)?.number ?? 0);
      return contents;
    };
    const { lines, width } =
      reading.sheet === undefined
        ? fullest(book.sheets, read, reading)
        : read(named(book.sheets, reading.sheet));
    const grid = new Grid("row", { read: (cell) => cell }, reading);
    let next = 1;
    for (const line of lines) {
      while (next < line.number) grid.add({ cells: [], number: next++ });
      while (line.cells.length < width) line.cells.push(null);
      grid.add(line);
      next++;
    }
    return grid.finish()[0];
  } catch (error) {
    if (isQuantabError(error)) throw error;
    const message = `it is a damaged workbook (${(error as Error).message}). Save it again as xlsx.`;
    throw new DataError(message, { code: "bad_xlsx" }, { cause: error });
  }
}

/** Excel tells no two sheets apart by case. */
function named(sheets: readonly Sheet[], name: string): Sheet {
  const names = sheets.map((sheet) => sheet.name);
  const position = names.findIndex((other) => other.toLowerCase() === name.toLowerCase());
  if (position < 0) throw unknownName("sheet", name, names);
  return sheets[position];
}

function fullest(
  sheets: readonly Sheet[],
  read: (sheet: Sheet) => Contents,
  { warnings }: Reading,
): Contents {
  const filled = sheets
    .filter((sheet) => !sheet.hidden)
    .map((sheet) => ({ name: sheet.name, ...read(sheet) }))
    .filter(({ size }) => size > 0);
  const hidden = sheets.filter((sheet) => sheet.hidden).map(({ name }) => name);
  if (filled.length === 0) {
    const advice =
      hidden.length > 0
        ? `Name a hidden one with --sheet: ${listNames(hidden)}.`
        : "A table needs a header and rows.";
    throw new DataError(`it is empty in every visible sheet. ${advice}`, {
      code: "empty_file",
      choices: hidden,
    });
  }
  const chosen = filled.reduce((best, sheet) => (sheet.size > best.size ? sheet : best));
  const others = [...filled.filter((sheet) => sheet !== chosen).map(({ name }) => name), ...hidden];
  if (others.length > 0) {
    warnings.push({
      code: "other_sheets",
      message: `The fullest visible sheet, ${JSON.stringify(chosen.name)}, is read, and not ${listNames(others)}. Name another with --sheet.`,
      details: { sheet: chosen.name, others },
    });
  }
  return chosen;
}

/** It may span `room` cells: one stray value in a far corner makes a sheet vast. */
function readSheet(xml: string, book: Workbook, room: number, keepsWriting: boolean): Contents {
  const lines: { number: number; cells: unknown[]; written: KeptCell[] }[] = [];
  let [number, column, width, size] = [0, 0, 0, 0];
  let cell: Attributes = {};
  visit(xml, {
    // A row or a cell without an address follows the one before it.
    open(element, attributes) {
      if (element === "row") [number, column] = [Number(attributes.r ?? number + 1), 0];
      if (element !== "c") return;
      cell = attributes;
      column = cell.r ? columnOf(cell.r) : column + 1;
    },
    close(element, content) {
      if (element !== "c" || content === "") return;
      const { value, written } = readCell(cell, content, book);
      if (value === null && cell.t !== "e") return;
      const last = lines.at(-1)?.number ?? 0;
      if (!(number >= Math.max(last, 1) && column >= 1)) throw new Error("its cells are out of order");
      width = Math.max(width, column);
      if (number * width > room) {
        throw new DataError(
          `its sheets span more than ${AREA_LIMIT} cells, the limit for xlsx. Clear stray cells far from the table.`,
          { code: "too_many_cells" },
        );
      }
      if (number > last) lines.push({ number, cells: [], written: [] });
      const line = lines[lines.length - 1];
      while (line.cells.length < column) line.cells.push(null);
      line.cells[column - 1] = value;
      if (keepsWriting) line.written[column - 1] = written();
      if (value !== null) size++;
    },
  });
  return { lines, width, size };
}

/** 28 for "AB7". */
function columnOf(address: string): number {
  let column = 0;
  for (let i = 0; address.charCodeAt(i) > 64; i++) column = 26 * column + (address.charCodeAt(i) & 31);
  return column;
}
