/** The commonest n-grams of a column, and its texts as lines of TF-IDF over them. */
import { createGenerator } from "@quantab/core";
import type { Matrix } from "../sparse/design.js";
import { Once, type Steps } from "../sparse/steps.js";
import { MOST_CHARACTERS, ngrams } from "./ngrams.js";

export interface Vocabulary {
  /** The most useful first. */
  readonly hashes: Int32Array;
  /** Each one's inverse document frequency, times the weight of its kind. */
  readonly scales: Float32Array;
  readonly shortestRun: number;
}

/** Positions fit in 16 bits. */
export const MOST_TERMS = 32_768;
/** N-grams are counted in a random sample of texts with about this many characters. */
const SAMPLE_CHARACTERS = 6_000_000;
/** Texts of a lower mean length are labels, in which a rare word and a misspelling both matter. */
const LABEL_CHARACTERS = 50;
/** By kind: word, pair, run. A word has several runs, which would outweigh it. */
const WEIGHTS = [1, 0.7, 0.5];
/** By kind, what an occurrence counts for when not all n-grams fit. */
const PRIORITIES = [4, 1, 1];
/** The texts between two pauses. */
const STRIDE = 256;

/** At most `most` n-grams of these distinct texts. */
export function* fitVocabulary(texts: readonly string[], most: number): Steps<Vocabulary> {
  const sample: string[] = [];
  let characters = 0;
  for (const position of createGenerator("vocabulary").permutation(texts.length)) {
    sample.push(texts[position]);
    characters += Math.min(texts[position].length, MOST_CHARACTERS);
    if (characters >= SAMPLE_CHARACTERS) break;
  }
  const labels = characters < LABEL_CHARACTERS * sample.length;
  const shortestRun = labels ? 3 : 4;

  let all = new Int32Array(1024);
  let size = 0;
  for (const [done, text] of sample.entries()) {
    const own = ngrams(text, shortestRun).sort();
    all = withRoom(all, size + own.length);
    for (let i = 0; i < own.length; i++) if (i === 0 || own[i] !== own[i - 1]) all[size++] = own[i];
    if (done % STRIDE === 0) yield;
  }
  all = all.subarray(0, size).sort();
  yield;
  const least = labels && sample.length <= 2000 ? 1 : 2;
  const terms: { hash: number; count: number; worth: number }[] = [];
  for (let start = 0, end = 0; start < size; start = end) {
    while (end < size && all[end] === all[start]) end++;
    const count = end - start;
    if (count >= least) terms.push({ hash: all[start], count, worth: count * PRIORITIES[all[start] & 3] });
  }
  const kept = terms.sort((a, b) => b.worth - a.worth).slice(0, most);
  return {
    hashes: Int32Array.from(kept, ({ hash }) => hash),
    scales: Float32Array.from(
      kept,
      ({ hash, count }) => WEIGHTS[hash & 3] * (1 + Math.log((1 + sample.length) / (1 + count))),
    ),
    shortestRun,
  };
}

const matrices = new Once<Matrix>();

/** A line of unit length for each text. An n-gram counts once, however often the text has it. */
export function linesOf(texts: readonly string[], vocabulary: Vocabulary): Steps<Matrix> {
  return matrices.for(vocabulary.hashes, texts, function* () {
    const { hashes, scales, shortestRun } = vocabulary;
    const table = tableOf(hashes);
    const lastLine = new Int32Array(hashes.length);
    const starts = new Int32Array(texts.length + 1);
    const lineScales = new Float32Array(texts.length);
    let indices = new Uint16Array(1024);
    for (let line = 0; line < texts.length; line++) {
      const own = ngrams(texts[line], shortestRun);
      let [size, squares] = [starts[line], 0];
      indices = withRoom(indices, size + own.length);
      for (let i = 0; i < own.length; i++) {
        const term = table[slotOf(table, hashes, own[i])];
        if (term < 0 || lastLine[term] > line) continue;
        lastLine[term] = line + 1;
        indices[size++] = term;
        squares += scales[term] * scales[term];
      }
      starts[line + 1] = size;
      lineScales[line] = squares > 0 ? 1 / Math.sqrt(squares) : 0;
      if (line % STRIDE === 0) yield;
    }
    indices = indices.slice(0, starts[texts.length]);
    return { kind: "pattern", width: hashes.length, starts, indices, lineScales, columnScales: scales };
  });
}

const tables = new WeakMap<Int32Array, Int32Array>();

/** Open addressing: each slot holds a position in `hashes`, or −1. */
function tableOf(hashes: Int32Array): Int32Array {
  const known = tables.get(hashes);
  if (known) return known;
  const table = new Int32Array(2 ** Math.ceil(Math.log2(4 * hashes.length + 1))).fill(-1);
  for (let term = 0; term < hashes.length; term++) table[slotOf(table, hashes, hashes[term])] = term;
  tables.set(hashes, table);
  return table;
}

function slotOf(table: Int32Array, hashes: Int32Array, hash: number): number {
  const mask = table.length - 1;
  let slot = (hash >>> 2) & mask;
  while (table[slot] >= 0 && hashes[table[slot]] !== hash) slot = (slot + 1) & mask;
  return slot;
}

function withRoom<Values extends Int32Array | Uint16Array>(values: Values, size: number): Values {
  if (size <= values.length) return values;
  const grown = new (values.constructor as new (length: number) => Values)(Math.ceil(1.5 * size));
  grown.set(values);
  return grown;
}
