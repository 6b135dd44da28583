/** JSON and JSON Lines. */
import { DataError, type Row, type Table, type Warning } from "@quantab/core";
import { checkTableSize, isRecord, TABLE_LIMITS, TableBuilder, tableFromRows } from "@quantab/core/rows";
import { tableFromLines } from "./grid.js";
import { emptyFile, LINE_LIMIT, peek } from "./streams.js";

/** The most characters in a JSON document, which must be parsed whole. */
const DOCUMENT_LIMIT = 2 ** 28;

/** A JSON document as one table, or JSON Lines as tables of about `chunkCells` cells. */
export async function* readJson(
  texts: AsyncGenerator<string>,
  chunkCells: number,
  warnings: Warning[],
): AsyncGenerator<Table> {
  const { first, all } = await peek(texts, 2 ** 20);
  // In one document, no object that starts and ends a line is followed by another without a comma.
  if (/^\s*\{.*\}[ \t]*\n\s*\{/.test(first.join(""))) return yield* readLines(all, chunkCells);
  let text = "";
  for await (const piece of all) {
    text += piece;
    if (text.length > DOCUMENT_LIMIT) {
      throw new DataError(
        `it is longer than ${DOCUMENT_LIMIT} characters, the limit for JSON. Use JSON Lines.`,
        {
          code: "file_too_large",
        },
      );
    }
  }
  if (text.trim() === "") throw emptyFile();
  yield tableFromDocument(parseJson(text, "it"), warnings);
}

async function* readLines(texts: AsyncIterable<string>, chunkCells: number): AsyncGenerator<Table> {
  const builder = new TableBuilder();
  let [pending, line] = ["", 0];
  const add = (text: string): void => {
    line++;
    if (text.trim() !== "") builder.add(parseJson(text, `line ${line}`));
  };
  let taken = false;
  for await (const text of texts) {
    const lines = text.split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    lines.forEach(add);
    if (pending.length > LINE_LIMIT) {
      throw new DataError(`line ${line + 1} is longer than ${LINE_LIMIT} characters, which is the limit.`, {
        code: "line_too_long",
        line: line + 1,
      });
    }
    if (builder.cells < chunkCells) continue;
    yield builder.take();
    taken = true;
  }
  add(pending);
  if (builder.cells > 0 || !taken) yield builder.take();
}

/** A string, a bracket, or a word that Python writes and JSON lacks. */
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|[[\]{}]|NaN|Infinity/g;

function parseJson(text: string, subject: string): unknown {
  let depth = 0;
  // Two more levels than a row may have: the array of rows, and an object around it.
  const standard = (): string =>
    text.replace(TOKEN, (token) => {
      depth += Number(token === "[" || token === "{") - Number(token === "]" || token === "}");
      if (depth > TABLE_LIMITS.nesting + 3) {
        throw new DataError(
          `${subject} is nested more than ${TABLE_LIMITS.nesting} levels deep, which is the limit.`,
          {
            code: "nested_too_deeply",
          },
        );
      }
      return token === "NaN" ? "null" : token === "Infinity" ? "1e999" : token;
    });
  // Rows are checked for depth as they are stored. Only a file that is all brackets is worth stopping before.
  const source = /NaN|Infinity|[[{]{20}/.test(text) ? standard() : text;
  try {
    return JSON.parse(source);
  } catch (error) {
    const cause = (error as Error).message.replace(/\s+/g, " ");
    throw new DataError(`${subject} is not valid JSON (${cause}).`, { code: "bad_json" });
  }
}

/** The layouts that APIs and pandas write. */
function tableFromDocument(document: unknown, warnings: Warning[]): Table {
  if (Array.isArray(document)) {
    const grid = document.length > 0 && document.every(Array.isArray);
    return grid ? tableFromArrays(document, warnings) : tableFromRows(document);
  }
  if (!isRecord(document)) {
    throw new DataError('it holds no rows. Write them like [{"size": 12}, {"size": 15}].', {
      code: "not_rows",
    });
  }
  const { columns, data } = document;
  if (Array.isArray(columns) && Array.isArray(data) && data.every(Array.isArray)) {
    return tableFromArrays([columns, ...data], warnings);
  }
  const fields = Object.entries(document);
  const lists = fields.filter(([, value]) => Array.isArray(value) && isRecord(value[0]));
  if (lists.length === 1) return tableFromRows(lists[0][1] as Row[]);
  if (lists.length > 1) {
    const choices = lists.map(([name]) => name);
    throw new DataError(`it holds several lists of rows (${choices.join(", ")}). Save one of them alone.`, {
      code: "not_rows",
      choices,
    });
  }
  const isColumn = (value: unknown): boolean =>
    Array.isArray(value) || (isRecord(value) && Object.keys(value).every((key) => /^\d+$/.test(key)));
  if (!fields.every(([, value]) => isColumn(value))) return tableFromRows([document]);
  return tableFromColumns(fields as [string, Record<string, unknown>][]);
}

/** Arrays of cells under an array of names. */
function tableFromArrays(lines: readonly unknown[][], warnings: Warning[]): Table {
  const row = lines.findIndex((cells) => cells.some((cell) => typeof cell === "object" && cell !== null));
  if (row < 0) return tableFromLines(lines, warnings);
  throw new DataError(`array ${row + 1} holds more than plain values. Write each row as an object.`, {
    code: "not_rows",
  });
}

/** Columns that are arrays, or objects keyed by the row's number. */
function tableFromColumns(columns: readonly [string, Record<string, unknown>][]): Table {
  const keys = Object.keys(columns[0]?.[1] ?? {});
  checkTableSize(keys.length, columns.length);
  const uneven = columns.find(([, cells]) => Object.keys(cells).length !== keys.length);
  if (uneven) {
    const names = [columns[0][0], uneven[0]].map((name) => JSON.stringify(name));
    throw new DataError(`the columns ${names.join(" and ")} differ in length.`, { code: "ragged_row" });
  }
  const builder = new TableBuilder(keys.length);
  for (const key of keys) builder.add(Object.fromEntries(columns.map(([name, cells]) => [name, cells[key]])));
  // The names of the columns are as good as a header.
  return { ...builder.take(), keyed: false };
}
