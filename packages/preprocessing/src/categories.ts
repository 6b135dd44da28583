/** Reads columns as labels, merging the spellings of each. */
import type { Column } from "@quantab/core";
import { asWritten, isCode, isGap, parseNumber } from "@quantab/core/rows";
import { withGaps } from "./gaps.js";
import { joinTruths, keyByDigits, keyByValue, type LabelKey, TRUTHS } from "./label-keys.js";
import { asText, countLevels, type TextColumn } from "./levels.js";
import type { CategorySchema, Reading } from "./schema.js";

/** The last level of a conformed column, which stands for every label that training did not see. */
const UNSEEN = "(unseen)";

type Labels = ReturnType<typeof readLabels>;

/**
 * A column of groups or classes: each row's position in the sorted `levels`, or −1 for a blank or one of the further
 * spellings in `gaps`. Labels that differ in case or padding are one level, shown in its most frequent spelling.
 */
export function readLabels(
  column: Column,
  gaps: readonly string[] = [],
): {
  /** For each row. */
  codes: Int32Array;
  /** Numbers first, by value; then text. */
  levels: string[];
} {
  return readFeatureLabels(column, gaps, false);
}

/** As {@link readLabels}. `writesNa` says that the table's numbers have NA for their gaps, as R writes them. */
export function readFeatureLabels(column: Column, gaps: readonly string[], writesNa: boolean): Labels {
  const text = withGaps(asWritten(asText(column)), gaps);
  const word = gapThatIsLabel(text, writesNa);
  return sortLabels(text, keyByDigits, (label) => !isGap(label) || keyByDigits(label) === word);
}

/** As {@link readLabels}, under the first reading. */
export function readFirstLabels(column: TextColumn): Labels {
  return sortLabels(column, keyByValue, (label) => !isGap(label));
}

/**
 * The key of a word such as NA or Null, if the column shows it to be a label: it is the only such word among other
 * words, and either gaps are blank, or it is NA among codes of two capitals.
 */
function gapThatIsLabel(text: TextColumn, writesNa: boolean): LabelKey | undefined {
  const counts = countLevels(text);
  const used = text.levels.filter((_, level) => counts[level] > 0).map((label) => label.trim());
  const words = used.filter((label) => label !== "" && isGap(label));
  const [key, ...rivals] = new Set(words.map(keyByDigits));
  if (rivals.length > 0 || !/^\p{L}+$/u.test(words[0] ?? "")) return undefined;
  if (used.every((label) => isGap(label) || typeof keyByValue(label) === "number")) return undefined;
  const hasBlank = text.codes.includes(-1) || used.includes("");
  return hasBlank || (!writesNa && used.every((label) => /^[A-Z]{2}$/.test(label))) ? key : undefined;
}

function sortLabels(
  text: TextColumn,
  keyOf: (label: string) => LabelKey,
  isLabel: (label: string) => boolean,
): Labels {
  const counts = countLevels(text);
  const used = [...counts.keys()].filter((level) => counts[level] > 0 && isLabel(text.levels[level]));
  const keys = joinTruths(used.map((level) => keyOf(text.levels[level])));
  const commonest = new Map<LabelKey, number>();
  used.forEach((level, i) => {
    const rival = commonest.get(keys[i]);
    if (rival === undefined || counts[level] > counts[rival]) commonest.set(keys[i], level);
  });
  const rankOf = (key: LabelKey): LabelKey =>
    typeof key === "string" && /^-?[\d.e]+$/.test(key) ? keyByValue(key) : key;
  const sorted = [...commonest]
    .map(([key, level]) => ({ key, level, rank: rankOf(key) }))
    .sort((a, b) => compareKeys(a.rank, b.rank) || compareKeys(a.key, b.key));
  const positions = new Map(sorted.map(({ key }, position) => [key, position]));
  const recoded = new Int32Array(counts.length).fill(-1);
  used.forEach((level, i) => {
    recoded[level] = positions.get(keys[i]) ?? -1;
  });
  return {
    codes: text.codes.map((code) => (code < 0 ? -1 : recoded[code])),
    levels: sorted.map(({ key, level }) =>
      typeof key === "number" ? String(key) : text.levels[level].trim(),
    ),
  };
}

function compareKeys(a: LabelKey, b: LabelKey): number {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return Number(a > b) - Number(a < b);
}

/** A level's position, and whether the label matched it only as a number would. */
type Match = { readonly position: number; readonly byValue?: boolean };

interface Lookup {
  readonly levels: readonly string[];
  readonly find: (label: string) => Match | undefined;
}

const lookups = new WeakMap<CategorySchema, Lookup & { readonly current: boolean }>();

function lookupOf(schema: CategorySchema, current: boolean): Lookup {
  const cached = lookups.get(schema);
  if (cached?.current === current) return cached;
  const { levels } = schema;
  let byKey: Lookup["find"] | undefined;
  const search: Lookup["find"] = (label) => {
    byKey ??= finderByKey(levels, current);
    return byKey(label);
  };
  // Most labels are spelled as their level is. Keys are slow to make, so they wait for one that is not.
  const exact = new Map(levels.map((level, position) => [level, current ? { position } : search(level)]));
  const find = (label: string): Match | undefined => exact.get(label) ?? search(label);
  const lookup = { levels: [...levels, UNSEEN], find, current };
  lookups.set(schema, lookup);
  return lookup;
}

function finderByKey(levels: readonly string[], current: boolean): Lookup["find"] {
  const keyOf = current ? keyByDigits : keyByValue;
  const positions = positionsOf(joinTruths(levels.map(keyOf)));
  const nearest = current ? sameValue(levels) : sameDouble(levels);
  return (label) => {
    const position = positions.get(keyOf(label));
    if (isGap(label)) return { position: (current ? position : undefined) ?? -1 };
    return position === undefined ? nearest(label) : { position };
  };
}

function positionsOf(keys: readonly LabelKey[]): Map<LabelKey, number> {
  const positions = new Map(keys.map((key, position) => [key, position]));
  const unpadded = new Map<number, number>();
  keys.forEach((key, position) => {
    // A spreadsheet turns the code 00501 into 501, which still names it unless 0501 is a code too.
    if (typeof key === "string" && /^0\d{1,14}$/.test(key)) {
      unpadded.set(Number(key), unpadded.has(Number(key)) ? keys.length : position);
    }
  });
  for (const [key, position] of unpadded) if (!positions.has(key)) positions.set(key, position);
  if (keys.every((key) => TRUTHS.has(String(key)))) {
    const truths = keys.map((key) => TRUTHS.get(String(key)));
    for (const [word, truth] of TRUTHS) {
      const key = keyByValue(word);
      if (!positions.has(key) && truths.includes(truth)) positions.set(key, truths.indexOf(truth));
    }
  }
  return positions;
}

/**
 * Finds the one level that has a numeral's value. A spreadsheet turns 2.50 into 2.5, and a report pads it again;
 * but where training has told 3.1 from 3.10, a new 3.20 is not 3.2.
 */
function sameValue(levels: readonly string[]): Lookup["find"] {
  const valuesOf = (label: string): number[] => {
    const readings = isCode(label) || /\d{16}/.test(label) ? undefined : parseNumber(label);
    return readings?.unit === "" ? [...new Set([readings["."], readings[","]])].filter(Number.isFinite) : [];
  };
  const positions = new Map<number, number[]>();
  levels.forEach((level, position) => {
    for (const value of valuesOf(level).slice(0, 1))
      positions.set(value, [...(positions.get(value) ?? []), position]);
  });
  const digitsMatter = [...positions.values()].some((twins) => twins.length > 1);
  return (label) => {
    const found = valuesOf(label).flatMap((value) => positions.get(value) ?? []);
    const byValue = typeof keyByDigits(label) !== "number";
    return found.length === 1 && !(byValue && digitsMatter) ? { position: found[0], byValue } : undefined;
  };
}

/** Finds a long code among levels that a reader once rounded to doubles. */
function sameDouble(levels: readonly string[]): Lookup["find"] {
  const rounded = levels.every((level) => !isCode(level) || String(Number(level)) === level);
  const positions = new Map(levels.map((level, position) => [level, position]));
  return (label) => {
    const position = rounded && /^\d{16,}$/.test(label) ? positions.get(String(Number(label))) : undefined;
    return position === undefined ? undefined : { position };
  };
}

/**
 * A later table's column as codes for the levels of `schema`. With them come the labels that training did not see,
 * and the rows whose label it saw only with other digits.
 */
export function conformLabels(
  column: Column,
  schema: CategorySchema,
  { gaps }: Reading,
): { codes: Int32Array; levels: readonly string[]; unseen: string[]; respelled: number[] } {
  const text = gaps ? withGaps(asWritten(asText(column)), gaps) : asText(column);
  const { levels, find } = lookupOf(schema, gaps !== undefined);
  const unseen = new Set<string>();
  const respelled: number[] = [];
  const match = (label: string): Match => {
    const found = find(label) ?? { position: schema.levels.length };
    if (found.position === schema.levels.length) unseen.add(label);
    return found;
  };
  const matches: (Match | undefined)[] = new Array(text.levels.length);
  const codes = text.codes.slice();
  for (let row = 0; row < codes.length; row++) {
    const code = codes[row];
    if (code < 0) continue;
    const found = matches[code] ?? match(text.levels[code]);
    matches[code] = found;
    if (found.byValue) respelled.push(row);
    codes[row] = found.position;
  }
  return { codes, levels, unseen: [...unseen], respelled };
}
