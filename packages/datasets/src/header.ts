/** Finds the header among a sheet's first lines, and names the columns. */
import type { Warning } from "@quantab/core";
import { parseNumber, tidy } from "@quantab/core/rows";

/** The cells of one line: text from CSV, or typed values from a spreadsheet. */
export type Cells = readonly unknown[];

/** True for a cell with nothing in it. */
export function isBlank(cell: unknown): boolean {
  return cell === null || cell === undefined || (typeof cell === "string" && cell.trim() === "");
}

/** The number of cells up to the last one that is filled. */
export function extentOf(cells: Cells): number {
  return cells.findLastIndex((cell) => !isBlank(cell)) + 1;
}

/** The most frequent number; of equally frequent ones, the greatest. */
export function commonest(numbers: readonly number[]): number {
  const counts = new Map<number, number>();
  for (const number of numbers) counts.set(number, (counts.get(number) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1] || b[0] - a[0])[0]?.[0] ?? 0;
}

/**
 * The position of the header among lines that are not blank. A line is a title or a note if it is narrower than
 * the table and the next full line is made of names.
 */
export function findHeader(lines: readonly Cells[]): number {
  const extents = lines.map(extentOf);
  const filled = lines.map((cells) => cells.filter((cell) => !isBlank(cell)).length);
  const width = commonest(extents);
  const isTitle = (i: number): boolean => {
    if (/^#./.test(String(lines[i][0])) && lines[i].length !== lines[i + 1]?.length) return true;
    const next = lines.findIndex((_, j) => j > i && extents[j] >= width && filled[j] > filled[i]);
    if (next < 0 || !lines[next].every(couldBeName)) return false;
    return extents[i] === 1 || extents[i] < width || (filled[next] > 2 && 2 * filled[i] <= filled[next]);
  };
  let header = 0;
  while (header + 1 < lines.length && isTitle(header)) header++;
  return header;
}

/** Anything but a date or a quantity. Years do head columns. */
function couldBeName(cell: unknown): boolean {
  if (isBlank(cell) || /^(19|20)\d\d$/.test(String(cell))) return true;
  return typeof cell === "string" && !/^[^\p{L}]*$/u.test(parseNumber(cell)?.unit ?? "word");
}

/** The name of a column whose header cell is blank. */
function placeholderName(position: number): string {
  return `column ${position + 1}`;
}

/** A distinct name for each of `width` columns. */
export function nameColumns(header: Cells, width: number, warnings: Warning[]): string[] {
  const written = Array.from({ length: width }, (_, position) => {
    const cell = header[position];
    if (isBlank(cell)) return placeholderName(position);
    if (cell instanceof Date) return String(cell.toJSON()).replace("T00:00:00.000Z", "");
    return /[\n\t]/.test(String(cell)) ? tidy(String(cell)) : String(cell).trim();
  });
  const taken = new Set(written);
  const copies = new Map<string, number>();
  return written.map((name) => {
    let copy = (copies.get(name) ?? 0) + 1;
    while (copy > 1 && taken.has(`${name} (${copy})`)) copy++;
    copies.set(name, copy);
    if (copy === 1) return name;
    const renamed = `${name} (${copy})`;
    warnings.push({
      code: "duplicate_column",
      message: `Two columns are named ${JSON.stringify(name)}. The later one is called ${JSON.stringify(renamed)}.`,
      column: renamed,
    });
    return renamed;
  });
}
