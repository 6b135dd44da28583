/** Reads a column's cells as text. */
import type { Column, Texts } from "@quantab/core";
import { asWritten, isGap } from "@quantab/core/rows";
import { withGaps } from "../gaps.js";
import { asText } from "../levels.js";
import type { TextSchema } from "../schema.js";
import { hashText } from "./ngrams.js";

/** A text that this many rows have is a level too, if such rows are this share of all. */
const RECURRING = { rows: 3, share: 0.25, most: 4096 };

/** The texts that the rows have, without the spaces around them. */
export function readTexts(source: Column, gaps: readonly string[] = []): Texts {
  const { codes, levels } = withGaps(asWritten(asText(source)), gaps);
  const distinct: string[] = [];
  const known: (number | undefined)[] = new Array(levels.length);
  const positions = codes.map((code) => {
    if (code < 0) return -1;
    known[code] ??= isGap(levels[code]) ? -1 : distinct.push(levels[code].trim()) - 1;
    return known[code];
  });
  return { distinct, positions };
}

const hashed = new WeakMap<readonly string[], Int32Array>();

/** A hash of each whole text. */
export function hashesOf(distinct: readonly string[]): Int32Array {
  const hashes = hashed.get(distinct) ?? Int32Array.from(distinct, hashText);
  hashed.set(distinct, hashes);
  return hashes;
}

export function describeText(name: string, { distinct, positions }: Texts): TextSchema {
  const filled = positions.filter((position) => position >= 0);
  if (distinct.length > (1 - RECURRING.share / 2) * filled.length) return { name, kind: "text" };
  const hashes = hashesOf(distinct);
  const counts = new Map<number, number>();
  for (const position of filled) counts.set(hashes[position], (counts.get(hashes[position]) ?? 0) + 1);
  const recurring = [...counts]
    .filter(([, count]) => count >= RECURRING.rows)
    .sort(([, a], [, b]) => b - a)
    .slice(0, RECURRING.most);
  const rows = recurring.reduce((total, [, count]) => total + count, 0);
  if (rows < RECURRING.share * filled.length) return { name, kind: "text" };
  return { name, kind: "text", recurring: recurring.map(([hash]) => hash).sort((a, b) => a - b) };
}

const lookups = new WeakMap<TextSchema, { levels: string[]; codes: Map<number, number> }>();

/** As a category, the column has a nameless level for each recurring text, and a last one for all others. */
export function conformText(source: Column, schema: TextSchema, gaps?: readonly string[]): Column {
  const { name, recurring = [] } = schema;
  const lookup = lookups.get(schema) ?? {
    levels: [...recurring.map((_, code) => `(text ${code + 1})`), "(other text)"],
    codes: new Map(recurring.map((hash, code) => [hash, code])),
  };
  lookups.set(schema, lookup);
  const texts = readTexts(source, gaps);
  const own =
    recurring.length > 0
      ? hashesOf(texts.distinct).map((hash) => lookup.codes.get(hash) ?? recurring.length)
      : [];
  const codes = texts.positions.map((position) => (position < 0 ? -1 : (own[position] ?? 0)));
  return { name, kind: "text", codes, levels: lookup.levels, texts };
}
