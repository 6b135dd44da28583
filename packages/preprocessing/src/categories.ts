/** Reads columns as labels, merging the spellings of each. */
import type { Column } from "@quantab/core";
import { isCode, isGap, tidy } from "@quantab/core/rows";
import { asText, countLevels, type TextColumn } from "./levels.js";
import { parseDate } from "./parse-date.js";
import type { CategorySchema } from "./schema.js";

/** The last level of a conformed column, which stands for every label that training did not see. */
const UNSEEN = "(unseen)";

const TRUTHS = new Map([
  ...["true", "yes", "t", "y", "1"].map((word) => [word, "true"] as const),
  ...["false", "no", "f", "n", "0"].map((word) => [word, "false"] as const),
]);

/** What the spellings of one label share: a number or a time where it is one, and otherwise lower-case text. */
function labelKey(label: string): string | number {
  const text = tidy(label)
    .toLowerCase()
    .replace(/(?<=\p{L}{3})\.$/u, "");
  if (!/\d/.test(text) || isCode(text)) return text;
  if (/^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d\d?)?$/.test(text)) return Number(text.replace(",", ".")) + 0;
  const date = parseDate(text);
  return date && date.day === date.month ? new Date(date.day).toISOString() : text;
}

/** The keys of labels, where "Yes", "y" and "TRUE" agree in a column that holds nothing but such words. */
function labelKeys(labels: readonly string[]): (string | number)[] {
  const keys = labels.map(labelKey);
  if (keys.every((key) => typeof key === "number")) return keys;
  // Letters count only as the pair Y and N, or T and F: in a column of F and N, they are two labels.
  const truths = keys.map((key) => TRUTHS.get(String(key)));
  const letters = new Set(keys.filter((key) => /^[a-z]$/.test(String(key))));
  const paired =
    [...letters].every((key) => "yn".includes(String(key))) || !(letters.has("y") || letters.has("n"));
  return paired && truths.every((truth) => truth !== undefined) ? truths : keys;
}

/**
 * A column of groups or classes: each row's position in the sorted `levels`, or −1 for a blank. Labels that
 * differ in case or padding are one level, shown in its most frequent spelling.
 */
export function readLabels(column: Column): {
  /** For each row. */
  codes: Int32Array;
  /** Numbers first, by value; then text. */
  levels: string[];
} {
  const text = asText(column);
  const counts = countLevels(text);
  const used = [...counts.keys()].filter((level) => counts[level] > 0 && !isGap(text.levels[level]));
  const keys = labelKeys(used.map((level) => text.levels[level]));
  const commonest = new Map<string | number, number>();
  used.forEach((level, i) => {
    const rival = commonest.get(keys[i]);
    if (rival === undefined || counts[level] > counts[rival]) commonest.set(keys[i], level);
  });
  const sorted = [...commonest].sort(([a], [b]) => compareKeys(a, b));
  const positions = new Map(sorted.map(([key], position) => [key, position]));
  const recoded = new Int32Array(counts.length).fill(-1);
  used.forEach((level, i) => {
    recoded[level] = positions.get(keys[i]) ?? -1;
  });
  return {
    codes: text.codes.map((code) => (code < 0 ? -1 : recoded[code])),
    levels: sorted.map(([key, level]) => (typeof key === "number" ? String(key) : text.levels[level].trim())),
  };
}

function compareKeys(a: string | number, b: string | number): number {
  if (typeof a !== typeof b) return typeof a === "number" ? -1 : 1;
  return a < b ? -1 : 1;
}

interface Lookup {
  readonly levels: readonly string[];
  readonly positions: ReadonlyMap<string | number, number>;
}

const lookups = new WeakMap<CategorySchema, Lookup>();

function lookupOf(schema: CategorySchema): Lookup {
  const cached = lookups.get(schema);
  if (cached) return cached;
  const keys = labelKeys(schema.levels);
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
      const key = labelKey(word);
      if (!positions.has(key) && truths.includes(truth)) positions.set(key, truths.indexOf(truth));
    }
  }
  const lookup = { levels: [...schema.levels, UNSEEN], positions };
  lookups.set(schema, lookup);
  return lookup;
}

/** A later table's column with the levels of `schema`, and the labels in it that training did not see. */
export function conformLabels(
  column: Column,
  schema: CategorySchema,
): { column: TextColumn; unseen: string[] } {
  const text = asText(column);
  const { levels, positions } = lookupOf(schema);
  const unseen: string[] = [];
  const recode = (label: string): number => {
    if (isGap(label)) return -1;
    const position = positions.get(labelKey(label)) ?? schema.levels.length;
    if (position === schema.levels.length) unseen.push(label);
    return position;
  };
  const recoded: (number | undefined)[] = new Array(text.levels.length);
  const codes = text.codes.map((code) => {
    if (code < 0) return -1;
    recoded[code] ??= recode(text.levels[code]);
    return recoded[code];
  });
  return { column: { name: schema.name, kind: "text", codes, levels }, unseen };
}
