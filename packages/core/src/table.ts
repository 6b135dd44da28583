/** The columnar table that every reader produces. */
import { takeRows } from "./inputs.js";

/** One column, as its source typed it. What it means to a model is the schema's business. */
export type Column = { readonly name: string } /** NaN is a gap. */ & (
  | { readonly kind: "number"; readonly values: Float64Array }
  /** Milliseconds since 1970 in UTC; NaN is a gap. */
  | { readonly kind: "date"; readonly values: Float64Array }
  /** Positions in `levels`; −1 is a gap. */
  | { readonly kind: "text"; readonly codes: Int32Array; readonly levels: readonly string[] }
);

/** Columns of equal length. */
export interface Table {
  /** How many rows there are. */
  readonly rows: number;
  /** In the source's order. */
  readonly columns: readonly Column[];
}

/** One record, as a program holds it. Cells are numbers, text, booleans, bigints, dates, or null for a gap. */
export type Row = Readonly<Record<string, unknown>>;

/** The given rows, in the given order. */
export function selectRows(table: Table, rows: ArrayLike<number>): Table {
  const columns = table.columns.map((column) =>
    column.kind === "text"
      ? { ...column, codes: takeRows(column.codes, rows) }
      : { ...column, values: takeRows(column.values, rows) },
  );
  return { rows: rows.length, columns };
}
