import type { Generator, Labelled } from "@quantab/core";
import { takeLabelled } from "@quantab/core/internal";
import { makeFolds } from "@quantab/datasets/portable";

/** More rows than this would slow the fit and hardly sharpen the calibration. */
const MOST_ROWS = 2000;

/**
 * Sets rows aside to calibrate on: a tenth, but up to a quarter to reach 200. With `classes`, one row of each
 * class stays in the context.
 */
export function holdOut(
  all: Labelled,
  classes: number,
  generator: Generator,
): { context: Labelled; held: Labelled } {
  const { rows } = all.table;
  const size = Math.min(MOST_ROWS, Math.max(Math.round(rows / 10), Math.min(200, Math.round(rows / 4))));
  const strata = classes > 0 ? all.targets : undefined;
  const [fold] = makeFolds({ rows, folds: 1, size, generator, strata, group: all.groups });
  return { context: takeLabelled(all, fold.train), held: takeLabelled(all, fold.validation) };
}
