import { DataError, type Generator, type Labelled, selectRows, takeRows } from "@quantab/core";

/** More rows than this would slow the fit and hardly sharpen the calibration. */
const MOST_ROWS = 2000;

/**
 * Sets rows aside to calibrate on: a tenth, but up to a quarter to reach 200. With `classes`, one row of each
 * class stays in the context.
 */
export function holdOut(
  { table, targets }: Labelled,
  classes: number,
  generator: Generator,
): { context: Labelled; held: Labelled } {
  const { rows } = table;
  const wanted = Math.max(Math.round(rows / 10), Math.min(200, Math.round(rows / 4)));
  const seen = new Set<number>();
  const chosen = new Set<number>();
  for (const row of generator.permutation(rows)) {
    const group = classes > 0 ? targets[row] : 0;
    if (seen.has(group) && chosen.size < Math.min(wanted, MOST_ROWS)) chosen.add(row);
    seen.add(group);
  }
  if (chosen.size === 0) {
    const problem =
      rows < 2 ? "There are fewer than two training rows" : "Every training row has a class of its own";
    throw new DataError(`${problem}, so none can be held out to check the model. Add rows, or give --val.`, {
      code: "too_few_rows",
    });
  }
  const part = (held: boolean): Labelled => {
    const positions = [...targets.keys()].filter((row) => chosen.has(row) === held);
    return { table: selectRows(table, positions), targets: takeRows(targets, positions) };
  };
  return { context: part(false), held: part(true) };
}
