/** Excel workbooks. */
import { DataError, isQuantabError, listNames, type Table, unknownName, type Warning } from "@quantab/core";
import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { tableFromLines } from "./grid.js";
import { isBlank } from "./header.js";

/** The most bytes that a workbook may unpack to. */
const UNPACKED_LIMIT = 2 ** 28;
/** The most cells, filled or not, that its sheets may span. */
const AREA_LIMIT = 20_000_000;

/** The sheet with the most filled cells. A formula gives the value that was last computed for it. */
export async function readXlsx(file: ArrayBuffer, warnings: Warning[], name?: string): Promise<Table> {
  try {
    checkArchive(new Uint8Array(file));
    const sheets = await readWorkbook(file);
    const sizes = sheets.map(({ data }) =>
      data.reduce((n, cells) => n + cells.filter((c) => !isBlank(c)).length, 0),
    );
    const chosen =
      name === undefined
        ? sheets[sizes.indexOf(Math.max(...sizes))]
        : sheets.find(({ sheet }) => sheet === name);
    if (!chosen)
      throw unknownName(
        "sheet",
        String(name),
        sheets.map(({ sheet }) => sheet),
      );
    const others = sheets.filter((sheet, i) => sheet !== chosen && sizes[i] > 0).map(({ sheet }) => sheet);
    if (name === undefined && others.length > 0) {
      warnings.push({
        code: "other_sheets",
        message: `The fullest sheet, ${JSON.stringify(chosen.sheet)}, is read, and not ${listNames(others)}.`,
      });
    }
    return tableFromLines(
      chosen.data.map((cells) => cells.map(mendTime)),
      warnings,
    );
  } catch (error) {
    if (isQuantabError(error)) throw error;
    const message = `it is a damaged workbook (${(error as Error).message}). Save it again as xlsx.`;
    throw new DataError(message, { code: "bad_xlsx" }, { cause: error });
  }
}

/** The library rounds a serial number down, so that 10:00 may come back a millisecond short. */
function mendTime(cell: unknown): unknown {
  return cell instanceof Date && cell.getUTCMilliseconds() === 999 ? new Date(cell.getTime() + 1) : cell;
}

function checkArchive(bytes: Uint8Array): void {
  // The first pass reads the archive's directory, and unpacks nothing.
  let [unpacked, isWorkbook] = [0, false];
  unzipSync(bytes, {
    filter({ name, originalSize }) {
      unpacked += originalSize;
      isWorkbook ||= name === "xl/workbook.xml";
      return false;
    },
  });
  if (!isWorkbook) {
    throw new DataError("it is a zip archive, but no xlsx workbook. Unpack it, or save it as xlsx.", {
      code: "unknown_format",
    });
  }
  if (unpacked > UNPACKED_LIMIT) {
    throw new DataError(
      `it unpacks to more than ${UNPACKED_LIMIT / 2 ** 20} MiB, the limit for xlsx. Save it as CSV.`,
      { code: "file_too_large" },
    );
  }
  const parts = Object.values(unzipSync(bytes, { filter: ({ name }) => name.endsWith(".xml") }));
  if (parts.reduce((cells, part) => cells + areaOf(new TextDecoder().decode(part)), 0) > AREA_LIMIT) {
    throw new DataError(
      `its sheets span more than ${AREA_LIMIT} cells, the limit for xlsx. Clear stray cells far from the table.`,
      { code: "too_many_cells" },
    );
  }
}

/** The rectangle that the library would fill for a sheet: one stray value in its far corner makes it vast. */
function areaOf(xml: string): number {
  let [rows, filledRows, columns] = [0, 0, 0];
  for (const [, letters, row, empty] of xml.matchAll(/\sr=["']([A-Z]*)(\d+)["'][^<>/]{0,200}(\/?)/g)) {
    rows = Math.max(rows, Number(row));
    if (empty || !letters) continue;
    filledRows = Math.max(filledRows, Number(row));
    columns = Math.max(
      columns,
      [...letters].reduce((n, letter) => 26 * n + letter.charCodeAt(0) - 64, 0),
    );
  }
  return rows + filledRows * columns;
}
