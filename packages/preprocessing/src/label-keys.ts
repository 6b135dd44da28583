/** What the spellings of one label share. */
import { isCode, tidy } from "@quantab/core/rows";
import { parseDate } from "./parse-date.js";

/** A number or a time where the label is one, and otherwise lower-case text. */
export type LabelKey = string | number;

/** The words for truth values, each with the one that it means. */
export const TRUTHS = new Map([
  ...["true", "yes", "t", "y", "1"].map((word) => [word, "true"] as const),
  ...["false", "no", "f", "n", "0"].map((word) => [word, "false"] as const),
]);

const NUMERAL = /^[+-]?(\d+([.,]\d*)?|\.\d+)(e[+-]?\d\d?)?$/;

/** The key under the first reading, for which all numerals of one value are one label. */
export function keyByValue(label: string): LabelKey {
  const text = fold(label);
  if (!/\d/.test(text) || isCode(text)) return text;
  if (NUMERAL.test(text)) return Number(text.replace(",", ".")) + 0;
  const date = parseDate(text);
  return date && date.day === date.month ? new Date(date.day).toISOString() : text;
}

/** The key under which 7.0 is 7 and 1,5 is 1.5, but 3.10, 12e3 and the last of 18 digits say something of their own. */
export function keyByDigits(label: string): LabelKey {
  const value = keyByValue(label);
  if (typeof value !== "number") return value;
  const text = fold(label);
  if (/^[+-]?[1-9]\d{0,2},\d{3}$/.test(text)) return text;
  const digits = text
    .replace(",", ".")
    .replace(/^\+|\.0*$/g, "")
    .replace(/^(-?)\./, "$10.")
    // The number 1.234 is spelled 1.2340 in a column of text.
    .replace(/^(-?[1-9]\d{0,2}\.\d\d[1-9])0$/, "$1");
  // Only a program that prints a number gives its exponent a sign.
  return digits === String(value) || /e[+-]|^-0$/.test(digits) ? value : digits;
}

function fold(label: string): string {
  return tidy(label)
    .toLowerCase()
    .replace(/(?<=\p{L}{3})\.$/u, "");
}

/** The keys, where "Yes", "y" and "TRUE" agree in a column that holds nothing but such words. */
export function joinTruths(keys: LabelKey[]): LabelKey[] {
  if (keys.every((key) => typeof key === "number")) return keys;
  // Letters count only as the pair Y and N, or T and F: in a column of F and N, they are two labels.
  const truths = keys.map((key) => TRUTHS.get(String(key)));
  const letters = new Set(keys.filter((key) => /^[a-z]$/.test(String(key))));
  const paired =
    [...letters].every((key) => "yn".includes(String(key))) || !(letters.has("y") || letters.has("n"));
  return paired && truths.every((truth) => truth !== undefined) ? truths : keys;
}
