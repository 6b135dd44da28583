/** What a model knows of its columns. It is plain JSON, and travels in the model file. */
import { DataError, listNames } from "@quantab/core";
import type { Chunk, DecimalMark } from "@quantab/core/rows";
import * as z from "zod/mini";

/** Which unit comes first in a duration such as 3:05. */
export type ClockLead = "hours" | "minutes";

/** The way in which a number, or the probability of the second of two classes, may move. */
export type Monotone = "increasing" | "decreasing";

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
  /** The decimal mark of the training text, where it or its file showed one. */
  readonly mark?: DecimalMark;
  /** The currency sign, "%" or word that stood beside the numbers. */
  readonly unit?: string;
  /** Units that a few training rows had instead. A number in one of them is a gap. */
  readonly otherUnits?: readonly string[];
  /** Present if the training text was durations, which are read as seconds. */
  readonly clock?: ClockLead;
  /** The power of two that `conform` divides by, if the values are too great or too small for an encoder. */
  readonly scale?: number;
  /** Present if the prediction moves only that way as this column grows. */
  readonly monotone?: Monotone;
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
  /** Present if the prediction moves only that way as this column grows. */
  readonly monotone?: Monotone;
};

/** A column of labels. */
export type CategorySchema = {
  /** As the training table spelled it. */
  readonly name: string;
  /** What the column holds. */
  readonly kind: "category";
  /** The labels in training, sorted, each in its most frequent spelling. */
  readonly levels: readonly string[];
  /** Present if the labels' words are read too, as those of job titles are. */
  readonly text?: true;
};

/** A column of sentences or phrases. It keeps none of them. */
export type TextSchema = {
  /** As the training table spelled it. */
  readonly name: string;
  /** What the column holds. */
  readonly kind: "text";
  /** Where whole texts recur, so that the column is a category too: their hashes. */
  readonly recurring?: readonly number[];
};

/** The pretrained model whose sentence embeddings a model needs. */
export type TextModelSchema = {
  /** Its name on the Hugging Face hub, or its folder. */
  readonly name: string;
  /** The length of its vectors. */
  readonly width: number;
  /** The start of its vector for a fixed sentence, which tells it from another model. */
  readonly probe: readonly number[];
};

/** What one column means. */
export type ColumnSchema = NumberSchema | DateSchema | CategorySchema | TextSchema;

/** The columns that a model uses. */
export type Schema = {
  /** In the order of the training table. */
  readonly columns: readonly ColumnSchema[];
  /**
   * Which rules read the cells. Absent, it is the first reading: labels of one value are one label, NA is always a
   * gap, and durations and a spreadsheet's errors are text.
   */
  readonly reading?: 2;
  /** Further spellings of a gap. */
  readonly gaps?: readonly string[];
  /** How a numeric target was written. */
  readonly target?: NumberSchema;
  /** What embeds the columns of text, if anything does. */
  readonly textModel?: TextModelSchema;
};

/** What the reading of one table's cells depends on, beside each column's schema. */
export interface Reading {
  /** The further spellings of a gap. The first reading has no such list. */
  readonly gaps?: readonly string[];
  readonly firstRow: number;
  /** Whether training's conventions prevail over what the other rows show. */
  readonly unrelated: boolean;
}

/** How that table is read under that schema. */
export function readingOf(
  { firstRow = 0, unrelated = false }: Chunk,
  { reading, gaps = [] }: Schema,
): Reading {
  return reading ? { gaps, firstRow, unrelated } : { firstRow, unrelated: false };
}

/** Beyond this magnitude a value counts as infinite, so that sums of squares stay finite. */
export const HUGE = 1e140;

/** Checks a schema that was read from a file, and throws a `DataError` if it is not one. */
export function checkSchema(value: unknown): Schema {
  const [name, texts] = [z.string(), z.array(z.string())];
  const range = {
    name,
    low: z.number(),
    high: z.number(),
    monotone: z.optional(z.enum(["increasing", "decreasing"])),
  };
  const number = z.strictObject({
    ...range,
    kind: z.literal("number"),
    mark: z.optional(z.enum([".", ","])),
    unit: z.optional(z.string()),
    otherUnits: z.optional(texts),
    clock: z.optional(z.enum(["hours", "minutes"])),
    scale: z.optional(z.number().check(z.positive())),
  });
  const date = z.strictObject({
    ...range,
    kind: z.literal("date"),
    first: z.optional(z.enum(["day", "month"])),
  });
  const category = z.strictObject({
    name,
    kind: z.literal("category"),
    levels: texts,
    text: z.optional(z.literal(true)),
  });
  const text = z.strictObject({ name, kind: z.literal("text"), recurring: z.optional(z.array(z.int())) });
  const { data, error } = z
    .strictObject({
      columns: z.array(z.discriminatedUnion("kind", [number, date, category, text])),
      reading: z.optional(z.literal(2)),
      gaps: z.optional(texts),
      target: z.optional(number),
      textModel: z.optional(
        z.strictObject({ name, width: z.int().check(z.positive()), probe: z.array(z.number()) }),
      ),
    })
    .safeParse(value);
  const keys = error?.issues.flatMap((issue) => (issue.code === "unrecognized_keys" ? issue.keys : [])) ?? [];
  if (keys.length > 0) {
    throw new DataError(
      `The model's column schema holds ${listNames([...new Set(keys)])}, which this Quantab does not know. Upgrade Quantab.`,
      { code: "bad_model", keys },
    );
  }
  if (!data?.columns.every(hasSoundRange)) throw damaged("column schema");
  return data;
}

function hasSoundRange(column: ColumnSchema): boolean {
  if (column.kind === "category" || column.kind === "text") return true;
  const { low, high } = column;
  return low <= high && Math.max(-low, high) / scaleOf(column) <= HUGE;
}

/** Whether a column's words are read. */
export function isWorded(column: ColumnSchema): boolean {
  return column.kind === "text" || (column.kind === "category" && column.text === true);
}

/** What a column's values are divided by. */
export function scaleOf(column: NumberSchema | DateSchema): number {
  return (column.kind === "number" && column.scale) || 1;
}

/** The error for a part of a model file that does not hold together. */
export function damaged(part: string): DataError {
  return new DataError(`The model's ${part} is damaged. Copy the model file again, or fit it anew.`, {
    code: "bad_model",
  });
}
