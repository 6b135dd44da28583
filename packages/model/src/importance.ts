/** Permutation importance (Breiman, 2001), by the user's own columns: a date or a category moves as one. */
import {
  createGenerator,
  deviation,
  mean,
  selectRows,
  type Table,
  takeRows,
  type Warning,
} from "@quantab/core";
import type { LabelledRows } from "@quantab/preprocessing/internal";

/** What one column is worth. */
export interface Importance {
  /** The column's name. */
  readonly column: string;
  /** The mean rise in the error when it is shuffled. Columns that carry the same information share the credit. */
  readonly importance: number;
  /** The standard deviation of that rise over the shuffles. */
  readonly deviation: number;
}

/** What `explain` finds. */
export interface Explanation {
  /** How many rows were used: all that have a target, or a random 2,000. */
  readonly rows: number;
  /** With nothing shuffled: the RMSE, or the log loss for classes. */
  readonly error: number;
  /** The most important first. */
  readonly importances: Importance[];
  /** About the rows. */
  readonly warnings: Warning[];
}

const MOST_ROWS = 2000;
const SHUFFLES = 3;
/** Fewer rows than this say little, and one row nothing. */
const FEWEST_ROWS = 20;

export async function permutationImportance(
  { features, targets: allTargets, warnings }: LabelledRows,
  errorOf: (features: Table, targets: Float64Array) => Promise<number>,
  seed: number,
): Promise<Explanation> {
  const generator = createGenerator(seed);
  const sample = generator.permutation(features.rows).subarray(0, MOST_ROWS).sort();
  const [table, targets] = [selectRows(features, sample), takeRows(allTargets, sample)];
  const error = await errorOf(table, targets);

  const importances: Importance[] = [];
  for (const [position, column] of table.columns.entries()) {
    const rises: number[] = [];
    while (rises.length < SHUFFLES) {
      const [shuffled] = selectRows(
        { rows: table.rows, columns: [column] },
        generator.permutation(table.rows),
      ).columns;
      rises.push(
        (await errorOf({ rows: table.rows, columns: table.columns.with(position, shuffled) }, targets)) -
          error,
      );
    }
    importances.push({ column: column.name, importance: mean(rises), deviation: deviation(rises, 1) });
  }
  importances.sort((a, b) => b.importance - a.importance);
  const message =
    `Explaining shuffles each column among the rows, so it needs more than ${table.rows}: give at least ${FEWEST_ROWS}, ` +
    "or better some hundreds. It ranks the columns for the whole model, and not for one row.";
  const few =
    table.rows < FEWEST_ROWS ? [{ code: "too_few_rows", message, details: { count: table.rows } }] : [];
  return { rows: table.rows, error, importances, warnings: [...warnings, ...few] };
}
