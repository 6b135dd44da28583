/** A model warns of each chunk by itself, and the user wants to hear once of the whole file. */
import type { Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";

interface Cause {
  readonly first: Warning;
  /** The last row of the chunk that gave `first`. */
  readonly through: number;
  /** The rows of all chunks so far. */
  named: ReturnType<typeof nameRows>;
  recurs: boolean;
}

/** Merges the warnings that have one code and the same columns. */
export class ChunkWarnings {
  readonly #causes = new Map<string, Cause>();

  /** The warnings of the next chunk, which ends with row `through`. They count their rows over the whole file. */
  add(warnings: readonly Warning[], through: number): void {
    for (const warning of warnings) {
      const { code, column, message, details: { columns, rows = [], count = rows.length } = {} } = warning;
      const key = JSON.stringify([code, column ?? columns ?? (count > 0 || message)]);
      const cause = this.#causes.get(key) ?? { first: warning, through, named: nameRows([]), recurs: false };
      const earlier = cause.named.details;
      const positions = [...earlier.rows, ...rows].map((row) => row - 1);
      // Only the first of the rows are known, and `nameRows` reads no others.
      cause.named = nameRows({ ...positions, length: earlier.count + count });
      cause.recurs ||= cause.first !== warning && (count > 0 || message !== cause.first.message);
      this.#causes.set(key, cause);
    }
  }

  /** One for each cause, in the order in which they arose. */
  merged(): Warning[] {
    return [...this.#causes.values()].map(({ first, through, named: { phrase, details }, recurs }) => {
      if (!recurs) return first;
      const opening = `Up to row ${through}: ${first.message}`;
      if (details.count === 0) return { ...first, message: `${opening} Later rows have more of the kind.` };
      const message = `${opening} The whole file has ${details.count} such rows: ${phrase}.`;
      return { ...first, message, details: { ...first.details, ...details } };
    });
  }
}
