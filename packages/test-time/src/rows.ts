/** Parts of labelled tables. */
import type { Labelled, Table } from "@quantab/core";

export { sampleRows, takeLabelled as take } from "@quantab/core/internal";

/** Rows to learn from, and others to predict. */
export interface Holdout {
  readonly context: Labelled;
  readonly held: Labelled;
}

export function numberTable(columns: readonly Float64Array[]): Table {
  return {
    rows: columns[0].length,
    columns: columns.map((values) => ({ kind: "number", name: "", values })),
  };
}

/** The rows of each class. */
export function byClass(rows: Iterable<number>, targets: Float64Array): Map<number, number[]> {
  const classes = new Map<number, number[]>();
  for (const row of rows) {
    if (!classes.has(targets[row])) classes.set(targets[row], []);
    classes.get(targets[row])?.push(row);
  }
  return classes;
}

/** Each class's share of the targets. */
export function classShares(targets: Float64Array, classes: number): Float64Array {
  const shares = new Float64Array(classes);
  for (const label of targets) shares[label] += 1 / targets.length;
  return shares;
}
