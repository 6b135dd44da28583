/** Parts of labelled tables. */
import { type Generator, type Labelled, selectRows, type Table, takeRows } from "@quantab/core";

/** Rows to learn from, and others to predict. */
export interface Split {
  readonly context: Labelled;
  readonly held: Labelled;
}

export function take({ table, targets }: Labelled, rows: ArrayLike<number>): Labelled {
  return { table: selectRows(table, rows), targets: takeRows(targets, rows) };
}

/** At most `count` random rows, in their own order. */
export function sampleRows(source: Labelled, count: number, generator: Generator): Labelled {
  const { rows } = source.table;
  return rows <= count ? source : take(source, generator.permutation(rows).slice(0, count).sort());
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
