import { type Column, selectRows, type Table, type Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import { findColumn } from "./names.js";

/**
 * Leaves out a spreadsheet's last line of totals, whatever it is labelled: one that has a blank cell, and whose
 * target is the sum of those above. As a training row it would outweigh all the others.
 */
export function withoutTotals(table: Table, target: string): { table: Table; warnings: Warning[] } {
  const last = table.rows - 1;
  if (last < 3) return { table, warnings: [] };
  const column = findColumn(table, target, "target");
  const hasBlank = table.columns.some((own) =>
    own.kind === "text" ? own.codes[last] < 0 : Number.isNaN(own.values[last]),
  );
  if (column.kind !== "number" || !hasBlank) return { table, warnings: [] };
  const above = column.values.subarray(0, last).filter((value) => !Number.isNaN(value) && value !== 0);
  const sum = above.reduce((total, value) => total + value, 0);
  // A sheet adds the values before it rounds them for display.
  const isSum = above.length > 2 && Math.abs(column.values[last] - sum) < 1e-4 * Math.abs(sum);
  if (!isSum) return { table, warnings: [] };
  const { phrase, details } = nameRows([last]);
  const message = `Left out the last row, ${phrase}, whose ${JSON.stringify(column.name)} is the total of the others.`;
  const kept = new Int32Array(last).map((_, row) => row);
  const rest = selectRows(table, kept);
  return {
    table: { ...rest, columns: rest.columns.map(withoutUnusedLevels) },
    warnings: [{ code: "total_row", message, details: { columns: [column.name], ...details } }],
  };
}

/** The line's label would otherwise still count as a word in a column of numbers. */
function withoutUnusedLevels(column: Column): Column {
  if (column.kind !== "text") return column;
  const positions = new Map(
    [...new Set(column.codes)].filter((code) => code >= 0).map((code, i) => [code, i]),
  );
  const levels = [...positions.keys()].map((code) => column.levels[code]);
  return { ...column, levels, codes: column.codes.map((code) => positions.get(code) ?? -1) };
}
