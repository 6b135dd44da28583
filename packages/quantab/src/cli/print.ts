/** How results and warnings look in a terminal. */
import type { Warning } from "@quantab/core";

export function print(...lines: readonly string[]): void {
  process.stdout.write(`${lines.map(harmless).join("\n")}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${JSON.stringify(value)}\n`);
}

export function printWarnings(warnings: readonly Warning[]): void {
  for (const { message } of warnings) process.stderr.write(`warning: ${harmless(message)}\n`);
}

/** A user's column name must not move the cursor. */
function harmless(line: string): string {
  return line.replace(/\p{Cc}/gu, " ");
}

/** Four significant digits, and all those before the point. */
export function figure(value: number): string {
  const size = Math.abs(value);
  if (size >= 1000 && size < 1e15) return Math.round(value).toLocaleString("en-US");
  return Number.isInteger(value) && size < 1000 ? String(value) : value.toPrecision(4);
}

/** Lines with aligned columns. A column that holds a number is set to the right. */
export function aligned(rows: readonly (readonly (string | number)[])[], indent = ""): string[] {
  const cells = rows.map((row) => row.map((cell) => (typeof cell === "number" ? figure(cell) : cell)));
  const columns = (rows[0] ?? []).map((_, i) => ({
    width: cells.reduce((most, row) => Math.max(most, row[i].length), 0),
    numeric: rows.some((row) => typeof row[i] === "number"),
  }));
  return cells.map((row) => {
    const padded = row.map((cell, i) =>
      columns[i].numeric ? cell.padStart(columns[i].width) : cell.padEnd(columns[i].width),
    );
    return `${indent}${padded.join("  ")}`.trimEnd();
  });
}
