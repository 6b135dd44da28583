/** Finds columns that nearly give the target alone, such as a total with tax. */
import { type Column, countBelow, createGenerator, type Labelled, selectRows, takeRows } from "@quantab/core";
import type { TargetRules } from "./target.js";

/** A column may leave at most this share of the target unexplained. */
const MOST_LEFT = 0.01;
/** Most columns are cleared on a small sample. */
const SAMPLES = [
  { rows: 200, mostLeft: 0.2 },
  { rows: 4000, mostLeft: MOST_LEFT },
];

/**
 * The names of such columns. After Chatterjee (2021): in the order of the column, neighbouring rows have nearly equal
 * targets, whatever the shape of the relation.
 */
export function findLeaks(
  { table, targets, groups }: Labelled,
  task: Pick<TargetRules, "distanceAmong">,
): string[] {
  // Copies of a row would be neighbours under every column.
  const order = createGenerator("leaks")
    .permutation(table.rows)
    .filter((row) => !groups || groups[row] < 0 || groups[row] === row)
    .subarray(0, SAMPLES[1].rows);
  const distance = task.distanceAmong(takeRows(targets, order));
  const gives = (column: Column): boolean =>
    SAMPLES.every(({ rows, mostLeft }, i) => {
      const left = shareLeft(
        selectRows({ rows, columns: [column] }, order.subarray(0, rows)).columns[0],
        distance,
      );
      // A small sample that cannot tell leaves it to the next.
      return left <= mostLeft || (i === 0 && Number.isNaN(left));
    });
  return table.columns.filter(gives).map(({ name }) => name);
}

/** The distance between neighbours in the column's order, over that in their own, random order. NaN if too few rows tell. */
function shareLeft(column: Column, distance: (a: number, b: number) => number): number {
  const cells = column.kind === "text" ? column.codes : column.values;
  const filled = [...cells.keys()].filter((row) => !Number.isNaN(cells[row]));
  const ordered = filled.toSorted((a, b) => cells[a] - cells[b]);
  let [near, pairs, anywhere] = [0, 0, 0];
  for (let i = 1; i < filled.length; i++) {
    anywhere += distance(filled[i - 1], filled[i]) / (filled.length - 1);
    // Labels have no order, so only rows with the same one are neighbours.
    if (column.kind === "text" && cells[ordered[i - 1]] !== cells[ordered[i]]) continue;
    near += distance(ordered[i - 1], ordered[i]);
    pairs++;
  }
  return pairs < Math.max(20, cells.length / 2) ? NaN : near / pairs / anywhere;
}

/** Numbers count by rank, so that a few large ones cannot decide. */
export function rankDistance(targets: Float64Array): (a: number, b: number) => number {
  const sorted = targets.toSorted();
  const ranks = targets.map((target) => countBelow(sorted, target));
  return (a, b) => (ranks[a] - ranks[b]) ** 2;
}
