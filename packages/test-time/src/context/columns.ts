/** Keeps the columns that say most about the target. The paper names no scorer, so these are ours. */
import { deviation, type Generator, type Labelled, mean, type Table } from "@quantab/core";
import { fitFeatures } from "@quantab/foundation/internal";
import type { Recipe } from "../options.js";
import { classShares, type Holdout, sampleRows } from "../rows.js";
import { treeGains } from "./tree-gain.js";

/** Gives the positions of the columns to keep, in their own order. */
export type Selector = (rows: Labelled) => number[];

/** Scores are taken on a sample of at most this many cells, or else a thousand rows. */
const MOST_CELLS = 5e6;

export function columnSelector(
  { columns: count, columnScorer }: Pick<Recipe, "columns" | "columnScorer">,
  classes: number,
  generator: Generator,
): Selector {
  return (rows) => {
    const all = [...rows.table.columns.keys()];
    if (count === 0 || count >= all.length) return all;
    const inOrder = (ranked: readonly number[]): number[] => ranked.slice(0, count).sort((a, b) => a - b);
    if (columnScorer === "random") return inOrder([...generator.fork("order").permutation(all.length)]);

    const { table, targets } = sampleRows(
      rows,
      Math.max(1000, Math.floor(MOST_CELLS / all.length)),
      generator.fork("rows"),
    );
    const features = fitFeatures(table, { levels: "sorted", gaps: "fill" });
    const values = features.map(({ read }) => read(table));
    // A date has several features, and takes the best of their scores.
    const byColumn = (scores: ArrayLike<number>): number[] => {
      const best = all.map(() => 0);
      for (const [i, { column }] of features.entries()) best[column] = Math.max(best[column], scores[i] || 0);
      return best;
    };
    const explained = byColumn(values.map((column) => varianceExplained(column, targets, classes)));
    const gains = columnScorer === "gain" ? byColumn(treeGains(values, targets, classes)) : explained;
    // The trees use a few hundred columns at most. The others follow by their correlation.
    return inOrder(all.toSorted((a, b) => gains[b] - gains[a] || explained[b] - explained[a]));
  };
}

/** The squared correlation, or the share of the column's variance that lies between classes, which ranks as ANOVA's F. */
function varianceExplained(column: Float64Array, targets: Float64Array, classes: number): number {
  const [centre, scale] = [mean(column), deviation(column)];
  const standard = column.map((value) => (value - centre) / scale);
  if (classes === 0)
    return (mean(standard.map((value, row) => value * targets[row])) / deviation(targets)) ** 2;
  const sums = new Float64Array(classes);
  for (const [row, label] of targets.entries()) sums[label] += standard[row] / targets.length;
  return classShares(targets, classes).reduce(
    (total, share, label) => total + (share && sums[label] ** 2 / share),
    0,
  );
}

export function pickColumns({ rows, columns }: Table, positions: readonly number[]): Table {
  return { rows, columns: positions.map((position) => columns[position]) };
}

export function narrow(rows: Labelled, positions: readonly number[]): Labelled {
  return { ...rows, table: pickColumns(rows.table, positions) };
}

/** Both parts, with the columns that the context alone selects. */
export function narrowSplit({ context, held }: Holdout, select: Selector): Holdout {
  const positions = select(context);
  return { context: narrow(context, positions), held: narrow(held, positions) };
}
