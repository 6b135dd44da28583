/** The text of a conformed table as blocks of a design matrix: what the encoders and the linear model both start from. */
import type { HostTensors, Stored, Table, Texts } from "@quantab/core";
import * as z from "zod/mini";
import { damaged } from "../schema.js";
import { type Block, blockOf } from "../sparse/design.js";
import { outputsOf } from "../sparse/losses.js";
import { Once, type Steps } from "../sparse/steps.js";
import { fitVocabulary, linesOf, MOST_TERMS, type Vocabulary } from "./vocabulary.js";

/** How one column's text is read. */
export interface Reader extends Vocabulary {
  /** The position in the conformed table. */
  readonly column: number;
  /** The length of its sentence embeddings, or 0. */
  readonly embedded: number;
}

/** A linear model has about this many weights for a column, so with more classes it knows fewer n-grams. */
const WEIGHTS = 98_304;
const LEAST_TERMS = 4096;

const vocabularies = new Once<Vocabulary>();
/** An object for each size of vocabulary, to be a key. */
const sizes: object[] = [];

/**
 * A reader for each column that has text. It is fitted without targets to all of the column's distinct texts, which
 * a selection of rows keeps, so all folds of a table get the same one.
 */
export function* fitReaders(table: Table, classes: number): Steps<Reader[]> {
  const most = Math.min(Math.max(Math.floor(WEIGHTS / outputsOf(classes)), LEAST_TERMS), MOST_TERMS);
  sizes[most] ??= {};
  const readers: Reader[] = [];
  for (const [column, source] of table.columns.entries()) {
    if (source.kind !== "text" || !source.texts) continue;
    const { distinct, embeddings } = source.texts;
    const vocabulary = yield* vocabularies.for(distinct, sizes[most], () => fitVocabulary(distinct, most));
    readers.push({ ...vocabulary, column, embedded: embeddings?.width ?? 0 });
  }
  return readers;
}

/** A column's text, with −1 in the rows where the column has a gap. */
export function textsOf(table: Table, column: number): Texts {
  const source = table.columns[column];
  if (source?.kind !== "text" || !source.texts) throw damaged("preprocessing");
  const { texts, codes } = source;
  return { ...texts, positions: texts.positions.map((position, row) => (codes[row] < 0 ? -1 : position)) };
}

/** A block of n-grams, and then one of sentence embeddings if there are any. */
export function* blocksOf(table: Table, reader: Reader, gain = 1): Steps<Block[]> {
  const { distinct, positions, embeddings } = textsOf(table, reader.column);
  const words = blockOf(yield* linesOf(distinct, reader), positions, gain);
  if (reader.embedded === 0) return [words];
  if (embeddings?.width !== reader.embedded) throw damaged("preprocessing");
  return [words, { ...words, matrix: { kind: "dense", ...embeddings } }];
}

/** The widths of those blocks. */
export function widthsOf({ hashes, embedded }: Reader): number[] {
  return embedded > 0 ? [hashes.length, embedded] : [hashes.length];
}

/** The tensors are the readers' own arrays, so a model file holds each once, however many members name it. */
export function storeReaders(readers: readonly Reader[]): Stored {
  return {
    state: readers.map(({ column, shortestRun, embedded }) => ({ column, shortestRun, embedded })),
    tensors: Object.fromEntries(
      readers.flatMap(({ column, hashes, scales }) => [
        [`ngrams${column}`, { shape: [hashes.length], data: hashes }],
        [`ngramScales${column}`, { shape: [scales.length], data: scales }],
      ]),
    ),
  };
}

export function restoreReaders(state: unknown, tensors: HostTensors): Reader[] {
  const count = z.int().check(z.nonnegative());
  const entry = z.strictObject({ column: count, shortestRun: z.literal([3, 4]), embedded: count });
  const { data: entries } = z.array(entry).safeParse(state);
  if (!entries) throw damaged("preprocessing");
  return entries.map((own) => {
    const hashes = tensors[`ngrams${own.column}`]?.data;
    const scales = tensors[`ngramScales${own.column}`]?.data;
    if (!(hashes instanceof Int32Array && scales instanceof Float32Array)) throw damaged("preprocessing");
    const sound = scales.every((scale) => scale > 0.01 && scale < 100);
    if (!sound || hashes.length !== scales.length || hashes.length > MOST_TERMS)
      throw damaged("preprocessing");
    return { ...own, hashes, scales };
  });
}

const widened = new WeakMap<object, Float64Array>();

/** Stored weights as `length` doubles, with zeros for any that were cut off. Members that share them share these too. */
export function weightsOf(stored: ArrayLike<number> | undefined, length: number): Float64Array {
  if (!(stored instanceof Float32Array) || stored.length > length) throw damaged("preprocessing");
  let weights = widened.get(stored);
  if (weights?.length === length) return weights;
  if (!stored.every((weight) => Math.abs(weight) < 1e12)) throw damaged("preprocessing");
  weights = new Float64Array(length);
  weights.set(stored);
  widened.set(stored, weights);
  return weights;
}
