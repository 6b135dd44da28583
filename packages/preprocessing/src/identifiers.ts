/** Tells columns that name rows from columns that describe them. */
import { tidy } from "@quantab/core/rows";

/** Endings that mark an identifier, wherever nearly all values differ. */
const IDENTIFIER = /(^| )(id|uuid|guid|key|code|no|nr|num|number|serial|ref|reference|#)\.?$|^id /;
/** Names that mark a row counter, but could also be a quantity. */
const COUNTER =
  /(^| )(i|n|index|idx|row|rows|rowid|rownames|rownum|line|record|seq|sequence|counter|obs|observation|entry|instant|sno)$|^(unnamed: |column )\d+$|^$/;
/** What the readers, pandas and R call an index that was saved without a name. */
const UNNAMED = /^(column 1|Unnamed: \d+(\.\d+)?|__index_level_\d+__|\.\.\.1|)$/;

/** A column's name as lower-case words. */
export function wordsOf(name: string): string {
  return tidy(name.replace(/(\p{Ll})(\p{Lu})/gu, "$1 $2").replace(/[_-]|\.(?=.)/g, " ")).toLowerCase();
}

export function namesIdentifier(name: string): boolean {
  return IDENTIFIER.test(wordsOf(name));
}

/** True if the values go 0, 1, 2, … or 1, 2, 3, … in the order of the rows. */
export function countsRows(values: Float64Array): boolean {
  return (values[0] === 0 || values[0] === 1) && values.every((value, row) => value === values[0] + row);
}

/**
 * Why a numeric column is an identifier, if it is one. Values alone cannot tell a row counter from a day or a
 * dose that rises in even steps, and dropping the only predictor does the greater harm, so the name must agree.
 */
export function numericIdentifier(name: string, values: Float64Array): string | undefined {
  const words = wordsOf(name);
  const named = IDENTIFIER.test(words);
  const unnamed = UNNAMED.test(name);
  if (!(named || unnamed || COUNTER.test(words))) return undefined;
  const sorted = values.filter((value) => !Number.isNaN(value)).sort();
  if (!sorted.every(Number.isInteger)) return undefined;
  const distinct = sorted.filter((value, i) => value !== sorted[i - 1]).length;
  // Rows may have been filtered or split off, so a counter may have holes.
  const dense = sorted[sorted.length - 1] - sorted[0] < 2 * distinct;
  if (distinct === values.length && dense) return "it counts the rows";
  // However sparse it is. Frames that were joined end to end, or sampled, repeat their index.
  const repeats = unnamed && distinct >= Math.max(10, values.length / 10);
  const saved = unnamed || /^(index|level_0|rownames)$/.test(name);
  if (saved && sorted[0] >= 0 && (distinct === values.length || repeats)) return "it is a saved index";
  return named && distinct >= Math.max(10, 0.95 * sorted.length) ? "it is an identifier" : undefined;
}

/** Why a column of labels with no words to read is an identifier, if it is. `filled` counts its rows that are no gap. */
export function textIdentifier(name: string, levels: readonly string[], filled: number): string | undefined {
  if (filled < 10 && !namesIdentifier(name)) return undefined;
  const long = levels.reduce((total, level) => total + level.length, 0) > 40 * levels.length;
  if (long && levels.length > filled / 2) return "most rows have a long value of their own";
  return levels.length > 0.9 * filled ? "nearly every row has its own value" : undefined;
}
