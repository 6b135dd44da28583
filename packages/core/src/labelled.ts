/** Parts of labelled rows. */
import type { Labelled } from "./estimator.js";
import type { Generator } from "./generator.js";
import { concatenate, takeRows } from "./inputs.js";
import { mean } from "./statistics.js";
import { type Column, selectRows, type Texts } from "./table.js";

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

/** The rows of both, which were conformed to one schema. */
export function joinLabelled(first: Labelled, second: Labelled): Labelled {
  const columns = first.table.columns.map(({ written: _, ...column }, position): Column => {
    const other = second.table.columns[position];
    if (column.kind !== "text")
      return { ...column, values: concatenate([column.values, (other as typeof column).values]) };
    const { codes, texts } = other as typeof column;
    return {
      ...column,
      codes: Int32Array.from(concatenate([column.codes, codes])),
      texts: column.texts && texts && joinTexts(column.texts, texts),
    };
  });
  // Rows without weights count as typical ones.
  const unit = first.weights && mean(first.weights);
  return {
    table: { rows: first.table.rows + second.table.rows, columns },
    targets: concatenate([first.targets, second.targets]),
    weights:
      first.weights && concatenate([first.weights, second.weights ?? second.targets.map(() => unit ?? 1)]),
  };
}

function joinTexts(first: Texts, second: Texts): Texts {
  const moved = second.positions.map((position) =>
    position < 0 ? position : position + first.distinct.length,
  );
  return {
    distinct: [...first.distinct, ...second.distinct],
    positions: Int32Array.from(concatenate([first.positions, moved])),
    embeddings: first.embeddings && {
      width: first.embeddings.width,
      values: Float32Array.from(concatenate([first.embeddings.values, second.embeddings?.values ?? []])),
    },
  };
}
