/** The rows of a table that have a target. */
import {
  type Column,
  DataError,
  listNames,
  selectRows,
  type Table,
  takeRows,
  type Warning,
} from "@quantab/core";
import { conform, findColumn, readLabels, readNumbers } from "@quantab/preprocessing";
import type { Description } from "./file.js";

export interface LabelledRows {
  readonly features: Table;
  /** Numbers, or class positions, of which −1 is a class that the model does not know. */
  readonly targets: Float64Array;
  readonly warnings: Warning[];
}

/** The rows that have a target, conformed to the schema. */
export function labelled(
  table: Table,
  { target, classes, schema }: Pick<Description, "target" | "classes" | "schema">,
): LabelledRows & { readonly kept: Int32Array } {
  const column = findColumn(table, target, "target");
  const { values: all, warnings: ofTarget } = classes
    ? classPositions(column, classes)
    : { values: readNumbers(column, "target"), warnings: [] };
  const kept = Int32Array.from(all.keys()).filter((row) => !Number.isNaN(all[row]));
  const name = JSON.stringify(column.name);
  if (kept.length === 0)
    throw new DataError(`No row has a value for the target ${name}.`, { code: "no_targets" });
  const blank = table.rows - kept.length;
  const { table: features, warnings } = conform(table, schema);
  const message = `Left out ${blank} ${blank === 1 ? "row" : "rows"} whose target ${name} is blank.`;
  if (blank > 0) ofTarget.push({ code: "blank_target", message, column: column.name });
  return {
    kept,
    features: blank > 0 ? selectRows(features, kept) : features,
    targets: takeRows(all, kept),
    warnings: [...ofTarget, ...warnings],
  };
}

function classPositions(
  column: Column,
  classes: readonly string[],
): { values: Float64Array; warnings: Warning[] } {
  const { codes, levels } = readLabels(column);
  const known = new Map(classes.map((label, position) => [label.toLowerCase(), position]));
  const positions = levels.map((label) => known.get(label.toLowerCase()) ?? -1);
  const values = Float64Array.from(codes, (code) => (code < 0 ? Number.NaN : positions[code]));
  const unknown = levels.filter((_, level) => positions[level] < 0);
  if (unknown.length === 0) return { values, warnings: [] };
  const found = `The target ${JSON.stringify(column.name)} holds ${listNames(unknown, 4)}, and the model's classes are ${listNames(classes)}.`;
  const details = { code: "unknown_class", column: column.name };
  if (unknown.length === levels.length) throw new DataError(`${found} No row can be scored.`, details);
  return { values, warnings: [{ ...details, message: `${found} Those rows count as wrong.` }] };
}
