/** What a model knows of its columns. It is plain JSON, and travels in the model file. */
import { DataError } from "@quantab/core";
import type { DecimalMark } from "@quantab/core/rows";

/** A column of quantities. */
export type NumberSchema = {
  /** As the training table spelled it. */
  readonly name: string;
  /** What the column holds. */
  readonly kind: "number";
  /** The least finite value in training. */
  readonly low: number;
  /** The greatest finite value in training. */
  readonly high: number;
  /** The decimal mark of the training text, where it showed one. */
  readonly mark?: DecimalMark;
  /** The currency sign, "%" or word that stood beside the numbers. */
  readonly unit?: string;
};

/** Which comes first in a date such as 01/02/2024. */
export type DayOrder = "day" | "month";

/** A column of dates or times. */
export type DateSchema = {
  /** As the training table spelled it. */
  readonly name: string;
  /** What the column holds. */
  readonly kind: "date";
  /** The earliest time in training, in milliseconds since 1970. */
  readonly low: number;
  /** The latest time in training. */
  readonly high: number;
  /** The order of day and month in the training text, where it showed one. */
  readonly first?: DayOrder;
};

/** A column of labels. */
export type CategorySchema = {
  /** As the training table spelled it. */
  readonly name: string;
  /** What the column holds. */
  readonly kind: "category";
  /** The labels in training, sorted, each in its most frequent spelling. */
  readonly levels: readonly string[];
};

/** What one column means. */
export type ColumnSchema = NumberSchema | DateSchema | CategorySchema;

/** The columns that a model uses. */
export type Schema = {
  /** In the order of the training table. */
  readonly columns: readonly ColumnSchema[];
};

/** Beyond this magnitude a value counts as infinite, so that sums of squares stay finite. */
export const HUGE = 1e140;

/** Checks a schema that was read from a file, and throws a `DataError` if it is not one. */
export function checkSchema(value: unknown): Schema {
  const columns = (value as Partial<Schema> | null | undefined)?.columns;
  if (!Array.isArray(columns) || !columns.every(isColumnSchema)) throw damaged("column schema");
  return { columns };
}

function isColumnSchema(column: ColumnSchema | null): boolean {
  if (typeof column?.name !== "string") return false;
  if (column.kind === "category") {
    return Array.isArray(column.levels) && column.levels.every((level) => typeof level === "string");
  }
  const { low, high } = column;
  if (![low, high].every((end) => typeof end === "number" && Math.abs(end) <= HUGE) || low > high)
    return false;
  if (column.kind === "date") return [undefined, "day", "month"].includes(column.first);
  return (
    column.kind === "number" &&
    [undefined, ".", ","].includes(column.mark) &&
    ["undefined", "string"].includes(typeof column.unit)
  );
}

/** The error for a part of a model file that does not hold together. */
export function damaged(part: string): DataError {
  return new DataError(`The model's ${part} is damaged. Copy the model file again, or fit it anew.`, {
    code: "bad_model",
  });
}
