/**
 * What a model keeps of its training columns: counts, against which new rows are compared, and a few made-up rows, from
 * which contributions are measured. It is plain JSON, and travels in the model file.
 */
import { type Column, countBelow } from "@quantab/core";
import * as z from "zod/mini";
import type { ColumnSchema } from "../schema.js";
import { ngrams, WORD } from "../text/ngrams.js";

/** How a column's cells are spread. Those that no count holds are gaps. */
export interface Tally {
  /** The rows between neighbouring cuts, or those of each label and then of all others. */
  readonly counts: readonly number[];
  /** For a text: the rows by their word of the least hash, in 16 buckets. Other words fill other buckets. */
  readonly words?: readonly number[];
}

export interface ColumnCounts extends Tally {
  /** Where numbers, or the lengths of texts, are cut into bins. A value on a cut falls below it. */
  readonly cuts?: readonly number[];
  /** Present if the column tells the time, so that new values are to be expected. */
  readonly clock?: true;
}

export interface ColumnProfile extends ColumnCounts {
  /** Its cell in each background row, as `conform` would give it; `null` stands for NaN. */
  readonly background: readonly (number | null)[];
}

export interface Profile {
  /** How many rows were counted. */
  readonly rows: number;
  /** The position of the column that the fit was given as its time. */
  readonly time?: number;
  /** One for each of the schema's columns. */
  readonly columns: readonly ColumnProfile[];
}

const BUCKETS = 16;

/** Checks a stored profile of this many columns. */
export function profileSchema(columns: number): z.ZodMiniType<Profile> {
  const counts = z.array(z.int().check(z.nonnegative()));
  const column = z.strictObject({
    counts,
    words: z.optional(counts),
    cuts: z.optional(z.array(z.number())),
    clock: z.optional(z.literal(true)),
    background: z.array(z.nullable(z.number())).check(z.minLength(1)),
  });
  return z.strictObject({
    rows: z.int(),
    time: z.optional(z.int()),
    columns: z.array(column).check(
      z.length(columns),
      z.refine((all) => all.every((own) => own.background.length === all[0].background.length)),
    ),
  });
}

/** What is cut into bins: a conformed column's numbers, or its texts' lengths. NaN is a gap. */
export function sizesOf(column: Column): Float64Array {
  if (column.kind !== "text") return column.values;
  const { distinct = [], positions = [] } = column.texts ?? {};
  return Float64Array.from(positions, (position) => distinct[position]?.length ?? NaN);
}

/** Of a conformed column. */
export function tally(column: Column, schema: ColumnSchema, cuts: readonly number[] = []): Tally {
  if (column.kind === "text" && schema.kind === "category")
    return { counts: histogram(column.codes, column.levels.length) };
  const bins = sizesOf(column).map((size) => (Number.isNaN(size) ? -1 : countBelow(cuts, size)));
  const counts = histogram(bins, cuts.length + 1);
  if (column.kind !== "text" || !column.texts) return { counts };
  const { distinct, positions } = column.texts;
  const buckets = positions.map((position) => (position < 0 ? -1 : bucketOf(distinct[position])));
  return { counts, words: histogram(buckets, BUCKETS) };
}

/** A MinHash (Broder, 1997): texts that share words tend to share it. */
function bucketOf(text: string): number {
  const words = ngrams(text, Infinity).filter((hash) => (hash & 3) === WORD);
  return (Math.min(...words) >>> 2) % BUCKETS;
}

function histogram(bins: Iterable<number>, size: number): number[] {
  const counts = new Array<number>(size).fill(0);
  for (const bin of bins) if (bin >= 0) counts[bin]++;
  return counts;
}
