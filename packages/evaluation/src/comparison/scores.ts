/** What is compared: the error of each method on each split of each dataset. */
import { DataError, deviation, mean } from "@quantab/core";

/** One split of one dataset. Methods meet only within a cell. */
export interface Cell {
  /** The dataset's name. */
  readonly dataset: string;
  /** Which of the dataset's folds, counted from 0. Default 0. */
  readonly split?: number;
}

/** One fit's error on the test rows. */
export interface Run extends Cell {
  /** The method's name. */
  readonly method: string;
  /** At least 0, and lower is better. Null if the fit failed. */
  readonly error: number | null;
}

/** A method's error in one cell, averaged over seeds. It is null if every seed failed. */
export interface Score extends Run {
  /** The standard deviation over seeds, which is the margin of a tie. Default 0. */
  readonly deviation?: number;
}

/**
 * The items that share each key, in the order of first appearance. Node 20 lacks `Map.groupBy`.
 *
 * @internal
 */
export function groupBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (group) group.push(item);
    else groups.set(key, [item]);
  }
  return groups;
}

/** Equal for the same cell, and for no other. */
export function cellKey({ dataset, split = 0 }: Cell): string {
  return `${split}:${dataset}`;
}

/** The cell as a message names it. */
export function describeCell({ dataset, split = 0 }: Cell): string {
  return split === 0 ? dataset : `${dataset}, split ${split}`;
}

/** Refuses an error or a deviation that is negative or not finite. */
export function checkScore(score: Score): void {
  for (const field of ["error", "deviation"] as const) {
    const value = score[field] ?? 0;
    if (value >= 0 && value < Infinity) continue;
    throw new DataError(
      `The ${field} of "${score.method}" on "${describeCell(score)}" is ${value}, but must be finite and at least 0.`,
      { code: "bad_score", method: score.method, dataset: score.dataset },
    );
  }
}

/**
 * The mean and the sample standard deviation of each method's seeds in each cell, over the fits that did not
 * fail.
 */
export function summariseRuns(runs: readonly Run[]): Score[] {
  runs.forEach(checkScore);
  const groups = groupBy(runs, (run) => JSON.stringify([run.method, cellKey(run)]));
  return [...groups.values()].map((seeds) => {
    const { dataset, split, method } = seeds[0];
    // Sorted, so that the order in which the fits ended cannot change the last bit, and with it a tie.
    const errors = Float64Array.from(seeds.flatMap((run) => run.error ?? [])).sort();
    const error = errors.length > 0 ? mean(errors) : null;
    return { dataset, split, method, error, deviation: errors.length > 1 ? deviation(errors, 1) : 0 };
  });
}
