/**
 * Reads a category's strings. No operator rewrites a string, short of one that needs a locale. So spellings are listed,
 * and `conform` itself says which level each is: here are none of its rules.
 */
import type { Warning } from "@quantab/core";
import { tidy } from "@quantab/core/rows";
import { type CategorySchema, conform, type Schema } from "@quantab/preprocessing";
import { SHEET_ERROR, TRUTHS } from "@quantab/preprocessing/internal";
import { sum, type Value, where } from "./value.js";

const GAP_WORDS = ["", "NA", "N/A", "N.A.", "#N/A", "<NA>", "NaN", "NaT", "null", "\\N", "?"];
/** For one operator, past which RE2 has no room for its automaton and logs errors; and for a column's labels together, of which each 100 kB take some 30 MB to serve. */
const MOST_PATTERN_BYTES = { operator: 3000, column: 400_000 };
const RESPELLINGS: readonly ((text: string) => string)[] = [
  (text) => inCase("toUpperCase", text),
  (text) => inCase("toLowerCase", text),
  (text) => ` ${text.replaceAll(" ", "  ")} `,
];
/** Signs that `tidy` makes one. */
const ALIKE: Readonly<Record<string, string>> = {
  " ": "[\\s\\xa0]+",
  "'": "['‘’]",
  '"': '["“”]',
  "-": "[-‐–—−]",
};
const PADDING = "[\\s\\p{Z}]*";

/** Each row's slot, as an int64: 0 for a gap, then one for each level, and last one for any other label. */
export function slotsOf(labels: Value, column: CategorySchema, schema: Schema, warnings: Warning[]): Value {
  const { name, levels } = column;
  const unseen = levels.length + 1;
  const read = (spellings: readonly string[]): number[] => {
    const codes = Int32Array.from(spellings.keys());
    const table = {
      rows: codes.length,
      columns: [{ name, kind: "text" as const, codes, levels: spellings }],
    };
    const [found] = conform(table, { ...schema, columns: [column] }).table.columns;
    return Array.from((found as typeof found & { kind: "text" }).codes, (code) => code + 1);
  };
  const known = (spellings: readonly string[]): [spelling: string, slot: number][] => {
    const distinct = [...new Set(spellings)];
    return read(distinct).flatMap((slot, i) => (slot === unseen ? [] : [[distinct[i], slot]]));
  };

  /** A pattern for each spelling whose case and spacing do not count, with its slot's distance from the last. */
  const loose = (spellings: readonly string[]): [pattern: string, number: number][] => {
    const plain = known(spellings.map(tidy).flatMap((text) => [text, text.normalize("NFD")]));
    const others = RESPELLINGS.map((respell) => read(plain.map(([spelling]) => respell(spelling))));
    return plain
      .filter(([, slot], i) => others.every((slots) => slots[i] === slot))
      .map(([spelling, slot]) => [patternOf(spelling), unseen - slot]);
  };

  const words = [...GAP_WORDS, ...(schema.gaps ?? []), ...TRUTHS.keys()];
  let patterns = loose([...words, ...levels]);
  if (bytesOf(patterns.map(([pattern]) => pattern).join()) > MOST_PATTERN_BYTES.column) {
    patterns = loose(words);
    const message = `Column ${JSON.stringify(name)} has so many labels that the graph knows each only in the case and spacing of training.`;
    warnings.push({ code: "exact_labels", message, column: name, details: { columns: [name] } });
  }
  if (schema.reading) patterns.push([`(?-i:${SHEET_ERROR.source.slice(1, -1)})`, unseen]);

  const exact = known([...words, ...levels].flatMap(variantsOf));
  const listed = labels.apply(
    "ai.onnx.ml.LabelEncoder",
    [],
    {
      keys_strings: exact.map(([spelling]) => spelling),
      values_int64s: exact.map(([, slot]) => slot),
      default_int64: -1,
    },
    "int64",
  );
  return where(listed.less(0), numberOfMatch(labels, patterns).mul(-1).add(unseen), listed);
}

/** Letter by letter, as a pattern folds case: ß stays. */
function inCase(change: "toUpperCase" | "toLowerCase", text: string): string {
  return text.replace(/./gsu, (old) => (old[change]().length === old.length ? old[change]() : old));
}

/** A label, with and without a full stop; a numeral also as programs and spreadsheets print it. */
function variantsOf(label: string): string[] {
  const value = Number(label);
  const numerals =
    /\d/.test(label) && Number.isFinite(value) ? [value, value.toFixed(1), value.toFixed(2)] : [];
  return [label, label.endsWith(".") ? label.slice(0, -1) : `${label}.`, ...numerals.map(String)];
}

function patternOf(label: string): string {
  return label.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&").replace(/[ '"-]/g, (sign) => ALIKE[sign]);
}

function bytesOf(text: string): number {
  return new TextEncoder().encode(text).length;
}

/** The number of the pattern that each string matches, or 0. It is found bit by bit, so operators are few. */
function numberOfMatch(strings: Value, patterns: readonly [pattern: string, number: number][]): Value {
  const bits = Array.from({ length: 31 }, (_, place) => 2 ** place).flatMap((bit) => {
    const choices = patterns.filter(([, number]) => number & bit).map(([pattern]) => pattern);
    return choices.length > 0 ? matchesAny(strings, choices).to("int64").mul(bit) : [];
  });
  return sum(bits);
}

/** In any case, and with any padding. */
function matchesAny(strings: Value, choices: readonly string[]): Value {
  const any = choices.join("|");
  if (choices.length === 1 || bytesOf(any) <= MOST_PATTERN_BYTES.operator)
    return strings.apply("RegexFullMatch", [], { pattern: `(?i)${PADDING}(?:${any})${PADDING}` }, "bool");
  const half = choices.length >> 1;
  return matchesAny(strings, choices.slice(0, half)).apply("Or", [matchesAny(strings, choices.slice(half))]);
}
