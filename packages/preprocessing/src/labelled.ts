/** The rows of a table that have a target. */
import { DataError, selectRows, type Table, takeRows, type Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import type { Chunk } from "@quantab/core/rows";
import { conform } from "./conform.js";
import { findColumn } from "./names.js";
import { readingOf, type Schema } from "./schema.js";
import type { TargetRules } from "./target.js";

export interface LabelledRows {
  readonly features: Table;
  /** The features of all the rows, if some were left out. */
  readonly everyRow?: Table;
  /** Numbers, or class positions, of which −1 is a class that the model does not know. */
  readonly targets: Float64Array;
  /** Each row's position in the table. */
  readonly kept: Int32Array;
  readonly warnings: Warning[];
}

/** The rows that have a target, conformed to the schema. */
export function readLabelled(
  table: Chunk,
  task: Pick<TargetRules, "target" | "readTargets">,
  schema: Schema,
): LabelledRows {
  const column = findColumn(table, task.target, "target");
  const { name } = column;
  const { values, warnings: ofTarget } = task.readTargets(column, readingOf(table, schema), schema);
  const all = Int32Array.from(values.keys());
  const kept = all.filter((row) => !Number.isNaN(values[row]));
  if (kept.length === 0)
    throw new DataError(`No row has a value for the target ${JSON.stringify(name)}.`, { code: "no_targets" });
  const { table: features, warnings } = conform(table, schema);
  if (kept.length === table.rows)
    return { kept, features, targets: values.slice(), warnings: [...ofTarget, ...warnings] };

  const { phrase, details } = nameRows(
    all.filter((row) => Number.isNaN(values[row])),
    table.firstRow,
  );
  const blank = {
    code: "blank_target",
    message: `Left out ${details.count} ${details.count === 1 ? "row" : "rows"} whose target ${JSON.stringify(name)} is blank: ${phrase}.`,
    column: name,
    details: { columns: [name], ...details },
  };
  return {
    kept,
    features: selectRows(features, kept),
    everyRow: features,
    targets: takeRows(values, kept),
    warnings: [...ofTarget, blank, ...warnings],
  };
}
