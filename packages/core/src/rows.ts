/**
 * Rows to tables. The exports marked internal are the parts of Quantab's own readers, and are no public promise.
 *
 * @module
 */
import { ColumnBuilder, checkTableSize, isRecord, TABLE_LIMITS } from "./columns.js";
import { DataError } from "./errors.js";
import { nameKey } from "./spelling.js";
import type { Row, Table } from "./table.js";

/** @internal */
export { ColumnBuilder, checkTableSize, isRecord, spellValue, TABLE_LIMITS } from "./columns.js";
export type { DecimalMark } from "./spelling.js";
/** @internal */
export { isCode, isGap, type NumberReadings, nameKey, parseNumber, provenMark, tidy } from "./spelling.js";

/** A table that may be a later part of a file. */
export interface Chunk extends Table {
  /** How many of the file's rows come before it, so that a message can name the right one. */
  readonly firstRow?: number;
}

/**
 * The rows as typed columns, in the order in which their keys first appear. A key that a row lacks is a gap,
 * and a nested object gives columns such as "address.city". The rows are not changed.
 */
export function tableFromRows(rows: readonly Row[]): Table {
  if (!Array.isArray(rows)) {
    throw new DataError("Rows must be an array of objects. Put a single row in an array: [row].", {
      code: "not_rows",
    });
  }
  const builder = new TableBuilder(rows.length);
  for (const row of rows) builder.add(row);
  return builder.take();
}

/**
 * A table in the making, from rows that arrive one by one.
 *
 * @internal
 */
export class TableBuilder {
  readonly #capacity: number | undefined;
  readonly #names: string[] = [];
  /** Each spelling of a key, with its column's position. */
  readonly #positions = new Map<string, number>();
  readonly #positionsByKey = new Map<string, number>();
  #columns: ColumnBuilder[] = [];
  #rows = 0;

  /** `capacity` is the number of rows, where it is known. */
  constructor(capacity?: number) {
    this.#capacity = capacity;
  }

  /** The rows times the columns that it holds. */
  get cells(): number {
    return this.#rows * this.#names.length;
  }

  /** Appends a row. */
  add(row: unknown): void {
    if (typeof row !== "object" || row === null || Array.isArray(row)) {
      throw new DataError(`Row ${this.#rows + 1} is not an object. Write each row like {"size": 12}.`, {
        code: "not_rows",
        row: this.#rows + 1,
      });
    }
    this.#addFields(row as Row, "", 1);
    checkTableSize(++this.#rows, this.#names.length);
  }

  /** The rows added since the last call, with every column seen so far. */
  take(): Table {
    const table = { rows: this.#rows, columns: this.#columns.map((column) => column.finish(this.#rows)) };
    this.#columns = this.#names.map((name) => new ColumnBuilder(name, 0));
    this.#rows = 0;
    return table;
  }

  #addFields(fields: Row, prefix: string, depth: number): void {
    for (const key of Object.keys(fields)) {
      const [name, cell] = [prefix + key, fields[key]];
      if (isRecord(cell) && depth <= TABLE_LIMITS.nesting) this.#addFields(cell, `${name}.`, depth + 1);
      else if (isRecord(cell)) {
        throw new DataError(
          `Row ${this.#rows + 1} is nested more than ${TABLE_LIMITS.nesting} levels deep, which is the limit. ` +
            "Flatten it, or remove what is no feature.",
          { code: "nested_too_deeply", row: this.#rows + 1 },
        );
      } else {
        const position = this.#positions.get(name) ?? this.#place(name, fields, prefix);
        this.#columns[position].set(this.#rows, cell);
      }
    }
  }

  /** A new key is another spelling of an earlier one, unless this row has both. */
  #place(name: string, fields: Row, prefix: string): number {
    // The first row's keys are all distinct columns, and a single row must be quick.
    if (this.#rows > 0) {
      if (this.#positionsByKey.size === 0) {
        for (const [position, known] of this.#names.entries())
          this.#positionsByKey.set(nameKey(known), position);
      }
      const key = nameKey(name);
      const twin = this.#positionsByKey.get(key);
      if (twin === undefined) this.#positionsByKey.set(key, this.#names.length);
      else if (!Object.keys(fields).some((other) => this.#positions.get(prefix + other) === twin)) {
        this.#positions.set(name, twin);
        return twin;
      }
    }
    checkTableSize(this.#capacity ?? this.#rows, this.#names.length + 1);
    this.#positions.set(name, this.#names.length);
    this.#columns.push(new ColumnBuilder(name, this.#capacity));
    return this.#names.push(name) - 1;
  }
}
