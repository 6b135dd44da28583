/** Parts of labelled rows. */
import type { Labelled } from "./estimator.js";
import type { Generator } from "./generator.js";
import { takeRows } from "./inputs.js";
import { selectRows } from "./table.js";

/** The given rows, in the given order. */
export function takeLabelled(
  { table, targets, weights, groups }: Labelled,
  rows: ArrayLike<number>,
): Labelled {
  return {
    table: selectRows(table, rows),
    targets: takeRows(targets, rows),
    ...(weights && { weights: takeRows(weights, rows) }),
    ...(groups && { groups: takeRows(groups, rows) }),
  };
}

/** At most `count` random rows, in their own order. */
export function sampleRows(source: Labelled, count: number, generator: Generator): Labelled {
  const { rows } = source.table;
  return rows <= count ? source : takeLabelled(source, generator.permutation(rows).slice(0, count).sort());
}
