/** Excel workbooks. */
import { DataError, isQuantabError, listNames, type Table, type Warning } from "@quantab/core";
import { unzipSync } from "fflate";
import readWorkbook from "read-excel-file/universal";
import { tableFromLines } from "./grid.js";
import { isBlank } from "./header.js";

/** The most bytes that a workbook may unpack to. */
const UNPACKED_LIMIT = 2 ** 28;

/** The sheet with the most filled cells. A formula gives the value that was last computed for it. */
export async function readXlsx(file: ArrayBuffer, warnings: Warning[]): Promise<Table> {
  try {
    checkArchive(new Uint8Array(file));
    const sheets = await readWorkbook(file);
    const sizes = sheets.map(({ data }) =>
      data.reduce((n, cells) => n + cells.filter((c) => !isBlank(c)).length, 0),
    );
    const chosen = sheets[sizes.indexOf(Math.max(...sizes))];
    const others = sheets.filter((sheet, i) => sheet !== chosen && sizes[i] > 0).map(({ sheet }) => sheet);
    if (others.length > 0) {
      warnings.push({
        code: "other_sheets",
        message: `The fullest sheet, ${JSON.stringify(chosen.sheet)}, is read, and not ${listNames(others)}.`,
      });
    }
    return tableFromLines(chosen.data, warnings);
  } catch (error) {
    if (isQuantabError(error)) throw error;
    const message = `it is a damaged workbook (${(error as Error).message}). Save it again as xlsx.`;
    throw new DataError(message, { code: "bad_xlsx" }, { cause: error });
  }
}

/** Reads the archive's directory, and unpacks nothing. */
function checkArchive(bytes: Uint8Array): void {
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
      {
        code: "file_too_large",
      },
    );
  }
}
