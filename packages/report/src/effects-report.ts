/** The contributions that a model's page shows. */
import { type Column, createGenerator, isQuantabError, selectRows, type Table } from "@quantab/core";
import type { Model } from "@quantab/model";
import { type ColumnSchema, conform } from "@quantab/preprocessing";
import { scaleOf } from "@quantab/preprocessing/internal";
import type { ColumnEffect, Effects } from "./effects.js";

/** The rows that are explained. A row's work grows with its cells. */
const ROWS = { least: 40, most: 150, cells: 3000 };
const YEAR_MS = 365.2425 * 86_400_000;

/** Of a random sample of the rows. A model that keeps no background has none. */
export async function effectsOf(model: Model, table: Table): Promise<Effects | undefined> {
  const { schema, classes, classCalibration: { counts = [] } = {} } = model;
  if (schema.columns.length === 0) return undefined;
  const count = Math.min(Math.max(Math.floor(ROWS.cells / schema.columns.length), ROWS.least), ROWS.most);
  const sample = selectRows(table, createGenerator("effects").permutation(table.rows).subarray(0, count));
  // Rows share a chart only if they explain one class: the rarer of two, or else the most common.
  const label = classes?.[counts.indexOf((classes.length === 2 ? Math.min : Math.max)(...counts))];
  const { contributions } = await model.predictAsync(sample, { contributions: { label } }).catch((error) => {
    if (isQuantabError(error) && error.code === "no_profile") return { contributions: undefined };
    throw error;
  });
  if (!contributions) return undefined;
  const columns = conform(sample, schema).table.columns.map((column, i) => ({
    column: column.name,
    kind: schema.columns[i].kind,
    cells: cellsOf(column, schema.columns[i]),
    contributions: contributions.map((row) => row[`c_${column.name}`]),
  }));
  const subject = label === undefined ? model.target : `the probability of ${JSON.stringify(label)}`;
  return { subject, base: contributions[0].base, columns };
}

function cellsOf(column: Column, schema: ColumnSchema): ColumnEffect["cells"] {
  if (column.kind === "text") {
    return Array.from(column.codes, (code) =>
      code < 0 || schema.kind !== "category" ? null : (schema.levels[code] ?? "(unseen)"),
    );
  }
  const shown = (value: number): number =>
    schema.kind === "number" ? value * scaleOf(schema) : 1970 + value / YEAR_MS;
  return Array.from(column.values, (value) => (Number.isNaN(value) ? null : shown(value)));
}
