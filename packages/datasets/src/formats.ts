/** Tells a file's format from its first bytes, and hands it to that format's reader. */
import { DataError, isQuantabError, type Table, type Warning } from "@quantab/core";
import { readCsv } from "./csv.js";
import { readJson } from "./json.js";
import { decodeText, peek } from "./streams.js";

/** A table, and what the reader passed over or assumed on the way. */
export interface ParsedTable {
  /** Typed as the file typed it. What the columns mean is left to the schema. */
  readonly table: Table;
  /** Such as a title above the header, or a name that two columns share. */
  readonly warnings: Warning[];
}

/** What a reader can be told. An option that a file's format has no use for is passed over. */
export interface ReadOptions {
  /** The name of the sheet to read from a workbook. By default, the fullest one that is visible. */
  readonly sheet?: string;
  /** The encoding of CSV or JSON, such as "windows-1250" or "shift_jis". By default, the bytes tell it. */
  readonly encoding?: string;
}

/** Files are read in blocks of this size. */
export const BLOCK_BYTES = 2 ** 16;

/** Files that are often taken for tables, by their first bytes. */
const FOREIGN: readonly [signature: string, advice: string][] = [
  [
    "\xd0\xcf\x11\xe0",
    "it is an old or a password-protected Excel file. Save it as xlsx, without a password.",
  ],
  ["\x1f\x8b", "it is compressed with gzip. Unpack it first."],
  ["ARROW1", "it is an Arrow file. Save it as Parquet."],
  ["%PDF", "it is a PDF document. Export the table as CSV."],
];

/** Reads the bytes of a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file. Messages call it `fileName`. */
export function parseTable(
  bytes: Uint8Array,
  fileName: string,
  options: ReadOptions = {},
): Promise<ParsedTable> {
  async function* blocks(): AsyncGenerator<Uint8Array> {
    for (let at = 0; at < bytes.length; at += BLOCK_BYTES) yield bytes.subarray(at, at + BLOCK_BYTES);
  }
  return readWhole(blocks(), fileName, options);
}

/** The whole file as one table. */
export async function readWhole(
  blocks: AsyncGenerator<Uint8Array>,
  name: string,
  options: ReadOptions,
): Promise<ParsedTable> {
  const warnings: Warning[] = [];
  const tables: Table[] = [];
  for await (const table of readPieces(blocks, name, Infinity, warnings, options)) tables.push(table);
  return { table: tables[0], warnings };
}

/**
 * The file as one or more tables of about `chunkCells` cells. A reader's error is a clause, such as
 * "it is empty.", and is given the file's name here.
 */
export async function* readPieces(
  source: AsyncGenerator<Uint8Array>,
  name: string,
  chunkCells: number,
  warnings: Warning[],
  { sheet, encoding }: ReadOptions,
): AsyncGenerator<Table> {
  try {
    const { first, all: blocks } = await peek(source, 8);
    const signature = String.fromCharCode(...first.flatMap((block) => [...block.subarray(0, 8)]));
    const foreign = FOREIGN.find(([start]) => signature.startsWith(start));
    if (foreign) throw new DataError(foreign[1], { code: "unknown_format" });
    if (signature.startsWith("PAR1\x15")) {
      yield await (await import("./parquet.js")).readParquet(await gather(blocks));
    } else if (signature.startsWith("PK\x03\x04")) {
      yield await (await import("./xlsx.js")).readXlsx(await gather(blocks), warnings, sheet);
    } else {
      const { first: opening, all: texts } = await peek(decodeText(blocks, signature, encoding), BLOCK_BYTES);
      // A header such as "[mm],[kg]" also starts with a bracket.
      const json = /^\s*(\{\s*["}]|\[\s*[{[\]"])/.test(opening.join("")) || /\.(jsonl?|ndjson)$/i.test(name);
      yield* json ? readJson(texts, chunkCells, warnings) : readCsv(texts, chunkCells, warnings);
    }
  } catch (error) {
    if (!isQuantabError(error)) throw error;
    const clause = error.message[0].toLowerCase() + error.message.slice(1);
    throw new DataError(
      `Cannot read ${name}: ${clause}`,
      { ...error.details, path: name },
      { cause: error.cause },
    );
  } finally {
    await source.return(undefined);
  }
}

async function gather(blocks: AsyncIterable<Uint8Array>): Promise<ArrayBuffer> {
  const parts: Uint8Array[] = [];
  for await (const block of blocks) parts.push(block);
  return new Blob(parts as BlobPart[]).arrayBuffer();
}
