import Papa from "papaparse";

/**
 * Rows as CSV, each ending in a newline. Text that starts with `=`, `+`, `-`, `@`, a tab or a carriage return gets
 * an apostrophe in front, so that no spreadsheet runs it as a formula. Numbers are written as they are.
 */
export function formatCsv(rows: readonly (readonly (string | number)[])[]): string {
  if (rows.length === 0) return "";
  // Papa's own pattern misses a cell with a line break in it.
  return `${Papa.unparse(rows as unknown[][], { newline: "\n", escapeFormulae: /^[=+\-@\t\r]/ })}\n`;
}
