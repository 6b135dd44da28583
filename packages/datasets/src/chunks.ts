/** A file as consecutive tables, wherever its bytes come from. */
import type { Warning } from "@quantab/core";
import type { Chunk } from "@quantab/core/rows";
import { readPieces } from "./formats.js";
import type { Piece } from "./kept.js";
import type { ReadOptions } from "./reading.js";

/** A chunk holds about this many cells. */
const CHUNK_CELLS = 2 ** 18;
/** How many of a text column's levels are carried from the first chunk into the others. */
const WITNESSES = 64;

export type Chunks = AsyncGenerator<Piece & Required<Pick<Chunk, "firstRow">>>;

/** Each has the cells of the columns in `keep` as they were written. Messages call the file `name`. Adds to `warnings`. */
export async function* chunksOfBlocks(
  blocks: AsyncGenerator<Uint8Array>,
  name: string,
  keep: readonly string[],
  warnings: Warning[],
  options: ReadOptions,
): Chunks {
  const witnesses = new Map<string, readonly string[]>();
  const reading = { ...options, chunkCells: CHUNK_CELLS, keep, warnings };
  let firstRow = 0;
  for await (const { columns, ...piece } of readPieces(blocks, name, reading)) {
    // A short last chunk may not show whether 01/02/2024 puts the day first, so it keeps levels that do.
    const informed = columns.map((column) => {
      if (column.kind !== "text") return column;
      const earlier = witnesses.get(column.name);
      if (earlier) {
        const absent = new Set(earlier);
        for (const level of column.levels) absent.delete(level);
        return { ...column, levels: column.levels.concat([...absent]) };
      }
      const stride = Math.ceil(column.levels.length / WITNESSES);
      witnesses.set(
        column.name,
        column.levels.filter((_, level) => level % stride === 0),
      );
      return column;
    });
    yield { ...piece, columns: informed, firstRow };
    firstRow += piece.rows;
  }
}
