/** A workbook stores dates and durations as numbers of days. Only a cell's format tells them apart. */

export type NumberFormat =
  | { readonly kind: "date" | "duration" }
  /** The fewest digits that it shows before the point and after it. */
  | { readonly kind: "number"; readonly digits: number; readonly decimals: number };

export const GENERAL: NumberFormat = { kind: "number", digits: 1, decimals: 0 };

/** Codes that stand for the built-in formats (ECMA-376, part 1, 18.8.30), with the East Asian and Thai ones. */
const BUILT_IN: readonly [code: string, ids: readonly number[]][] = [
  ["0.00", [2]],
  ["h:mm", [18, 19, 20, 21, 32, 33, 45, 46, 47, 75, 76, 78, 79, 80]],
  ["d/m/y", [14, 15, 16, 17, 22, 27, 28, 29, 30, 31, 34, 35, 36, 50, 51, 52, 53, 54, 55, 56, 57, 58]],
  ["d/m/y", [71, 72, 73, 74, 77, 81]],
];

/** The format with this id and, unless it is built in, this code. */
export function numberFormat(id: number, given: string | undefined): NumberFormat {
  const code = given ?? BUILT_IN.find(([, ids]) => ids.includes(id))?.[0] ?? "";
  const zeros = /^(0+)(?:\.(0{1,20}))?$/.exec(code);
  if (zeros) return { kind: "number", digits: zeros[1].length, decimals: zeros[2]?.length ?? 0 };
  // Without quoted and escaped text, padding, colours, locales, and fractions of a second. [h] counts hours past 24.
  const letters = code
    .toLowerCase()
    .replace(/"[^"]*"|[\\_*].|\[(?![hms]+\])[^[\]]*\]|general|am\/pm|a\/p/g, "")
    .replace(/(s\]?)[.,]0+/g, "$1")
    .split(";")[0];
  if (/[0#?]/.test(letters)) return GENERAL;
  if (/[dye]|aaa|mmm/.test(letters)) return { kind: "date" };
  if (/[hs]|\[m/.test(letters)) return { kind: "duration" };
  return letters.includes("m") ? { kind: "date" } : GENERAL;
}
