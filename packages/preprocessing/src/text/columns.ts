/**
 * Text as further columns of numbers, which any recipe then treats as it does the table's own: each text's length and
 * principal components, and a linear model's scores from all the texts of a row.
 */
import { type Column, createGenerator, type Labelled, type Stored, type Table } from "@quantab/core";
import * as z from "zod/mini";
import { damaged } from "../schema.js";
import { type Block, multiply, multiplyLines, range } from "../sparse/design.js";
import { principalDirections } from "../sparse/principal.js";
import { finish, finishAsync, Once, type Steps } from "../sparse/steps.js";
import {
  blocksOf,
  fitReaders,
  type Reader,
  restoreReaders,
  storeReaders,
  textsOf,
  weightsOf,
  widthsOf,
} from "./readers.js";
import { fitScores, MOST_SCORES, type Scores } from "./scores.js";

/** The leading principal directions of one block. */
interface Basis {
  readonly count: number;
  /** [width, count], or its first rows. */
  readonly directions: Float32Array;
}

/** All that is learnt from text. */
export interface TextEncoder {
  readonly readers: readonly Reader[];
  /** For each block, with how many of its components become columns. */
  readonly bases: readonly (Basis & { readonly used: number })[];
  readonly scores?: Omit<Scores, "outOfFold">;
}

/** The components that are found for a block. */
const MOST_COMPONENTS = 32;
/** Outside the paper's recipe, a table's blocks share this many between them. */
const SHARED_COMPONENTS = 24;
/** Directions are found from at most this many texts, and kept for this many n-grams. */
const BASIS = { lines: 4000, terms: 8192 };

const fits = new Once<{ readers: Reader[]; bases: Basis[]; scores?: Scores }>();
const bases = new Once<Basis>();
/** An object for each number of components, to be a key. */
const counts: object[] = [];
const projections = new Once<Float32Array>();

function fit(train: Labelled, classes: number, signal?: AbortSignal): ReturnType<typeof fits.for> {
  const { table, targets } = train;
  return fits.for(table, targets, function* () {
    const { blocks, ...unsupervised } = yield* fitBases(table, classes, SHARED_COMPONENTS);
    const scores = yield* fitScores({ rows: table.rows, blocks }, train, classes, signal);
    return { ...unsupervised, scores };
  });
}

/** All that needs no target. The blocks keep about `components` between them. */
function* fitBases(
  table: Table,
  classes: number,
  components = Infinity,
): Steps<{ readers: Reader[]; blocks: Block[]; bases: Basis[] }> {
  const readers = yield* fitReaders(table, classes);
  const share = Math.min(Math.ceil(components / readers.flatMap(widthsOf).length), MOST_COMPONENTS);
  const blocks: Block[] = [];
  const found: Basis[] = [];
  for (const reader of readers) {
    for (const block of yield* blocksOf(table, reader)) {
      const lines = textsOf(table, reader.column).distinct.length;
      blocks.push(block);
      found.push(yield* basisOf(block, lines, share));
      yield* componentsOf(block, lines, found[found.length - 1]);
    }
  }
  return { readers, blocks, bases: found };
}

/** The array that a block's matrix is known by. */
function keyOf({ matrix }: Block): object {
  return matrix.kind === "dense" ? matrix.values : matrix;
}

/** More are found than `most`, which makes the leading ones more exact. */
function basisOf(block: Block, lines: number, most: number): Steps<Basis> {
  counts[most] ??= {};
  return bases.for(keyOf(block), counts[most], function* () {
    const sample = createGenerator("basis").permutation(lines).slice(0, BASIS.lines).sort();
    const { directions, count } = yield* principalDirections(block.matrix, sample, MOST_COMPONENTS);
    const kept = directions.subarray(0, BASIS.terms * count).filter((_, i) => i % count < most);
    return { count: Math.min(count, most), directions: Float32Array.from(kept) };
  });
}

/** [lines, count] */
function componentsOf(block: Block, lines: number, { directions, count }: Basis): Steps<Float32Array> {
  return projections.for(keyOf(block), directions, function* () {
    const weights = weightsOf(directions, block.matrix.width * count);
    const [all, components] = [range(lines), new Float32Array(lines * count)];
    for (let start = 0; start < lines; start += 1024) {
      components.set(
        multiplyLines(block.matrix, all.subarray(start, start + 1024), weights, count),
        start * count,
      );
      yield;
    }
    return components;
  });
}

function hasText({ columns }: Table): boolean {
  return columns.some((column) => column.kind === "text" && column.texts);
}

/**
 * Does the long part of fitting any encoder to these rows, which all their encoders share, and leaves the event loop
 * free. The signal cuts it short. Without `scored`, it does only what {@link fitComponents} needs.
 */
export async function learnText(
  train: Labelled,
  classes: number,
  signal?: AbortSignal,
  scored = true,
): Promise<void> {
  if (!hasText(train.table)) return;
  await finishAsync<unknown>(scored ? fit(train, classes, signal) : fitBases(train.table, classes));
}

/**
 * As {@link fitText}, for the paper's 32 numbers from each text, which know nothing of the target. They are the
 * components of its sentence embeddings if it has any, and otherwise of its n-grams.
 */
export function fitComponents(table: Table, classes: number): { text?: TextEncoder; table: Table } {
  if (!hasText(table)) return { table };
  const { readers, blocks, bases } = finish(fitBases(table, classes));
  const kind = readers[0].embedded > 0 ? "dense" : blocks[0].matrix.kind;
  const text = {
    readers,
    bases: bases.map((basis, i) => ({ ...basis, used: blocks[i].matrix.kind === kind ? basis.count : 0 })),
  };
  return { text, table: withText(table, text) };
}

/** Where {@link withText} puts each text's length, in a table that had `width` columns. */
export function placesOfLengths(width: number, { readers, bases }: TextEncoder): number[] {
  const blocks = bases.length / readers.length;
  return readers.map(
    (_, i) => width + addedBy({ readers: readers.slice(0, i), bases: bases.slice(0, i * blocks) }),
  );
}

/**
 * Learns from the text of training rows, if they have any. The table that it gives has the further columns, with scores
 * that leave out each row's own target.
 */
export function fitText(train: Labelled, classes: number): { text?: TextEncoder; table: Table } {
  if (!hasText(train.table)) return { table: train.table };
  const { readers, bases, scores } = finish(fit(train, classes));
  const text = {
    readers,
    bases: bases.map((basis) => ({ ...basis, used: basis.count })),
    scores: scores && { outputs: scores.outputs, weights: scores.weights },
  };
  return { text, table: withText(train.table, text, scores?.outOfFold) };
}

/** The table with the further columns after its own. Each row's values depend on that row alone. */
export function withText(
  table: Table,
  { readers, bases, scores }: TextEncoder,
  outOfFold?: Float64Array,
): Table {
  const { rows } = table;
  const columns: Column[] = [...table.columns];
  const add = (value: (row: number) => number): void => {
    const values = new Float64Array(rows);
    for (let row = 0; row < rows; row++) values[row] = value(row);
    columns.push({ name: "", kind: "number", values });
  };
  const blocks: Block[] = [];
  for (const reader of readers) {
    const { distinct, positions } = textsOf(table, reader.column);
    add((row) => (positions[row] < 0 ? 0 : Math.log1p(distinct[positions[row]].length)));
    for (const block of finish(blocksOf(table, reader))) {
      const basis = bases[blocks.push(block) - 1];
      const components = finish(componentsOf(block, distinct.length, basis));
      for (let k = 0; k < basis.used; k++)
        add((row) => (positions[row] < 0 ? 0 : components[positions[row] * basis.count + k]));
    }
  }
  if (scores) {
    const { outputs: K, weights } = scores;
    const values = outOfFold ?? multiply({ rows, blocks }, weightsOf(weights, weights.length), K);
    for (let k = 0; k < K; k++) add((row) => values[row * K + k]);
  }
  return { rows, columns };
}

/** How many columns {@link withText} adds. */
export function addedBy({ readers, bases, scores }: TextEncoder): number {
  return bases.reduce((total, { used }) => total + used, readers.length + (scores?.outputs ?? 0));
}

export function storeText({ readers, bases, scores }: TextEncoder): Stored {
  const { state, tensors } = storeReaders(readers);
  const flat = (data: Float32Array): Stored["tensors"][string] => ({ shape: [data.length], data });
  return {
    state: {
      readers: state,
      bases: bases.map(({ count, used }) => [count, used]),
      scores: scores?.outputs ?? 0,
    },
    tensors: {
      ...tensors,
      ...Object.fromEntries(bases.map(({ directions }, i) => [`textBasis${i}`, flat(directions)])),
      ...(scores && { textScores: flat(scores.weights) }),
    },
  };
}

/** Whether a stored tensor, in any folder, is one of those that read text. */
export function isTextTensor(name: string): boolean {
  return /(^|\/)(textBasis|textScores|ngrams|ngramScales)\d*$/.test(name);
}

export function restoreText({ state, tensors }: Stored): TextEncoder {
  const upTo = (most: number): z.ZodMiniInt => z.int().check(z.nonnegative(), z.maximum(most));
  const { data } = z
    .strictObject({
      readers: z.unknown(),
      bases: z.array(z.tuple([upTo(MOST_COMPONENTS), upTo(MOST_COMPONENTS)])),
      scores: upTo(MOST_SCORES),
    })
    .safeParse(state);
  const readers = restoreReaders(data?.readers, tensors);
  const widths = readers.flatMap(widthsOf);
  if (data?.bases.length !== widths.length) throw damaged("preprocessing");
  const checked = (name: string, length: number, least: number): Float32Array => {
    const values = tensors[name]?.data;
    if (values?.length !== least) throw damaged("preprocessing");
    weightsOf(values, length);
    return values as Float32Array;
  };
  const size = data.scores * widths.reduce((total, width) => total + width, 1);
  return {
    readers,
    bases: data.bases.map(([count, used], i) => ({
      count,
      used: Math.min(used, count),
      directions: checked(`textBasis${i}`, widths[i] * count, Math.min(widths[i], BASIS.terms) * count),
    })),
    scores: size > 0 ? { outputs: data.scores, weights: checked("textScores", size, size) } : undefined,
  };
}
