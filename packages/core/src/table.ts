/** The columnar table that every reader produces. */
import { takeRows } from "./inputs.js";

/** One column, as its source typed it. What it means to a model is the schema's business. */
export type Column = {
  readonly name: string;
  /** From a file of delimited text. */
  readonly written?: Written;
} /** NaN is a gap. */ & (
  | {
      readonly kind: "number";
      readonly values: Float64Array;
      /** Among a model's features: 1 if the prediction may only rise with it, and −1 if it may only fall. */
      readonly direction?: 1 | -1;
    }
  /** Milliseconds since 1970 in UTC; NaN is a gap. */
  | {
      readonly kind: "date";
      readonly values: Float64Array;
      /** As for a number. */
      readonly direction?: 1 | -1;
      /** Among training features: only the weekday, the hour and the like are to be learnt from, and not how late it is. */
      readonly cyclesOnly?: boolean;
    }
  /** Positions in `levels`; −1 is a gap. */
  | {
      readonly kind: "text";
      readonly codes: Int32Array;
      readonly levels: readonly string[];
      /** Among a model's features: the cells themselves, where its schema reads their words. */
      readonly texts?: Texts;
    }
);

/** The cells of a feature whose words are read. Where the column's code is −1, the row has a gap whatever stands here. */
export interface Texts {
  /** Each text once. A selection of rows keeps them all. */
  readonly distinct: readonly string[];
  /** For each row, its position in `distinct`, or −1. */
  readonly positions: Int32Array;
  /** With a text model: its vector for each text, [distinct, width]. */
  readonly embeddings?: { readonly width: number; readonly values: Float32Array };
}

/** How a file wrote the cells that became numbers and gaps. Quantab's readers make it; pass it on as it is. */
export interface Written {
  /** The decimal mark by which the file was read, if it had one. */
  readonly mark?: "." | ",";
  /** Whether some number in the file could be read with no other mark. */
  readonly proven: boolean;
  /** Numbers are padded with zeros to this many decimals. */
  readonly decimals: number;
  /** For each row, how it departs from that. Absent if none does. */
  readonly forms?: Uint16Array;
  /** The cells that `forms` keeps letter for letter, such as NA and 12e3. */
  readonly words: readonly string[];
}

/** Columns of equal length. */
export interface Table {
  /** How many rows there are. */
  readonly rows: number;
  /** In the source's order. */
  readonly columns: readonly Column[];
  /** True if the rows were objects. With no header to list the columns, one that is absent is all gaps. */
  readonly keyed?: boolean;
}

/** One record, as a program holds it. Cells are numbers, text, booleans, bigints, dates, or null for a gap. */
export type Row = Readonly<Record<string, unknown>>;

/** The given rows, in the given order. */
export function selectRows(table: Table, rows: ArrayLike<number>): Table {
  const columns = table.columns.map((column): Column => {
    const { written } = column;
    const forms = written?.forms && Uint16Array.from(rows, (row) => written.forms?.[row] ?? 0);
    const texts = column.kind === "text" && column.texts;
    return {
      ...(column.kind === "text"
        ? { ...column, codes: takeRows(column.codes, rows) }
        : { ...column, values: takeRows(column.values, rows) }),
      ...(texts && { texts: { ...texts, positions: takeRows(texts.positions, rows) } }),
      ...(forms && { written: { ...written, forms } }),
    };
  });
  return { rows: rows.length, columns, ...(table.keyed && { keyed: true }) };
}
