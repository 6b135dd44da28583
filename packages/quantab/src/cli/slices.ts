/** A row's contributions take some hundreds of predictions, so a whole chunk would keep the first line back for minutes. */
import { selectRows } from "@quantab/core";
import type { Chunks } from "./chunks.js";
import { figure } from "./print.js";

/** One batch of the networks. */
const SLICE_ROWS = 64;
const NOTICE_MS = 10_000;

/** The same rows in small chunks. If they take long, it says once how long. */
export async function* inSlices(chunks: Chunks): Chunks {
  const began = performance.now();
  let hasTold = false;
  for await (const { kept, ...chunk } of chunks) {
    let start = 0;
    // A chunk of no rows goes on too, so that its columns are checked.
    do {
      const rows = Array.from({ length: Math.min(SLICE_ROWS, chunk.rows - start) }, (_, i) => start + i);
      const [firstRow, elapsedMs] = [chunk.firstRow + start, performance.now() - began];
      if (!hasTold && firstRow > 2 * SLICE_ROWS && elapsedMs > NOTICE_MS) {
        process.stderr.write(
          `Contributions take about ${figure(Math.ceil(elapsedMs / firstRow))} s for 1,000 rows.\n`,
        );
        hasTold = true;
      }
      yield { ...chunk, ...selectRows(chunk, rows), firstRow, kept: kept.slice(start, start + SLICE_ROWS) };
      start += SLICE_ROWS;
    } while (start < chunk.rows);
  }
}
