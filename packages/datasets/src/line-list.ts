/** The lines of a file that one warning means. */
import type { Warning } from "@quantab/core";

/** As many as a warning holds of a table's rows. */
const MOST_LINES = 1000;
/** A message spells out this many runs of lines. */
const MOST_RUNS = 100;

/** Counts every line, and remembers the first of them. */
export class LineList {
  readonly #lines: number[] = [];
  #count = 0;

  /** Adds `count` lines in a row. */
  add(first: number, count = 1): void {
    this.#count += count;
    for (let i = 0; i < count && this.#lines.length < MOST_LINES; i++) this.#lines.push(first + i);
  }

  /** None if there are no lines. `say` gets a phrase such as "lines 3, 7 to 9 and 12", in which `noun` is "line". */
  warnings(code: string, noun: string, say: (phrase: string) => string): Warning[] {
    const [lines, count] = [this.#lines, this.#count];
    if (count === 0) return [];
    const runs: number[][] = [];
    for (const [i, line] of lines.entries()) {
      if (line === lines[i - 1] + 1) runs[runs.length - 1].push(line);
      else runs.push([line]);
    }
    const shown = runs.slice(0, MOST_RUNS);
    const parts = shown.flatMap((run) => (run.length > 2 ? `${run[0]} to ${run.at(-1)}` : run.map(String)));
    const rest = count - shown.flat().length;
    if (rest > 0) parts.push(`${rest} more`);
    const list = parts.length > 1 ? `${parts.slice(0, -1).join(", ")} and ${parts.at(-1)}` : parts[0];
    return [{ code, message: say(`${noun}${count > 1 ? "s" : ""} ${list}`), details: { lines, count } }];
  }
}
