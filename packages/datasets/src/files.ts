/** Tables from the file system and from standard input. */
import { createReadStream } from "node:fs";
import { DataError, type Warning } from "@quantab/core";
import type { Chunk } from "@quantab/core/rows";
import { type Chunks, chunksOfBlocks } from "./chunks.js";
import { type ParsedTable, readWhole } from "./formats.js";
import type { ReadOptions } from "./reading.js";
import { BLOCK_BYTES, inBlocks } from "./streams.js";

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  ENOTDIR: "there is no such file. Check the path",
  EISDIR: "it is a folder. Name a file in it",
  EACCES: "permission is denied",
};

/** Reads a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file; "-" is standard input. The content tells the format. */
export function readTable(path: string, options: ReadOptions = {}): Promise<ParsedTable> {
  return readWhole(blocksOf(path), nameOf(path), options);
}

/**
 * Reads a file as consecutive tables, at least one. CSV, TSV and JSON Lines take bounded memory; the other
 * formats come as one chunk. The reader's warnings are appended to `warnings`, the last of them at the end.
 */
export async function* readChunks(
  path: string,
  warnings: Warning[] = [],
  options: ReadOptions = {},
): AsyncIterable<Chunk> {
  for await (const { kept: _, ...chunk } of readChunksKeeping(path, [], warnings, options)) yield chunk;
}

/** As {@link readChunks}, with the cells of the columns in `keep` as they were written. */
export function readChunksKeeping(
  path: string,
  keep: readonly string[],
  warnings: Warning[],
  options: ReadOptions,
): Chunks {
  return chunksOfBlocks(blocksOf(path), nameOf(path), keep, warnings, options);
}

function nameOf(path: string): string {
  return path === "-" ? "standard input" : path;
}

async function* blocksOf(path: string): AsyncGenerator<Uint8Array> {
  try {
    if (path === "-") return yield* process.stdin;
    // Each read waits for a thread, and the engine may be keeping every core busy.
    for await (const bytes of createReadStream(path, { highWaterMark: 16 * BLOCK_BYTES }))
      yield* inBlocks(bytes);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    const details = { code: code === "ENOENT" ? "missing_file" : "unreadable_file" };
    throw new DataError(`${CAUSES[code] ?? message}.`, details, { cause: error });
  }
}
