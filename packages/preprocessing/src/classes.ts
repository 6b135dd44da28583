/** Tells a target of labels from one of numbers, and finds its classes. */
import { type Column, DataError, listNames, type Warning } from "@quantab/core";
import { parseNumber } from "@quantab/core/rows";
import { readLabels } from "./categories.js";
import { parseDuration } from "./durations.js";
import { withGaps } from "./gaps.js";
import { keyByDigits, TRUTHS } from "./label-keys.js";
import { countLevels, isPlaceholder, quote, rowsWhere, warn } from "./levels.js";
import { findStyle, fitsStyle, lacksNumber, readNumbers } from "./numbers.js";

/** Each class costs a network an output, and a prediction a column. */
const MOST_CLASSES = 1000;
/** Up to this many labels are believed to be classes even if most have one row. */
const FEW_CLASSES = 20;
/** A numeric target with at most this many whole values may have been meant as classes. */
const FEW_VALUES = 10;
/** A class with at most this many rows is too rare to learn. */
const RARE_ROWS = 2;

/**
 * Whether a target is classes. One that is mostly numbers is not, nor one with many different numbers: its words are
 * mistakes, which reading it as numbers will name.
 */
export function holdsLabels(source: Column, gaps: readonly string[]): boolean {
  const column = withGaps(source, gaps);
  if (column.kind !== "text") return false;
  const counts = countLevels(column);
  const readings = column.levels.map(parseNumber);
  const style = findStyle(column, readings);
  const cells = column.levels
    .map((cell, level) => ({ cell, reading: readings[level], rows: counts[level] }))
    .filter(({ cell, rows }) => rows > 0 && !lacksNumber(cell, style));
  const isQuantity = ({ cell, reading }: (typeof cells)[number]): boolean =>
    !!(reading ?? parseDuration(cell));
  const words = cells.filter((own) => !isQuantity(own) && !isPlaceholder(own.cell));
  const quantities = cells.filter(isQuantity);
  if (quantities.length === 0) return readLabels(column).levels.length > 0;
  const filled = [...words, ...quantities];
  if (words.length > 0 && filled.every(({ cell }) => TRUTHS.has(String(keyByDigits(cell))))) return true;
  if (quantities.length > Math.max(FEW_CLASSES, words.length)) return false;
  // 1st, 2nd and 3rd each parse as a number with a unit, but not with the same one.
  const numbers = quantities.filter(({ reading }) => !reading || fitsStyle(reading, style));
  const rowsOf = (some: typeof cells): number => some.reduce((total, { rows }) => total + rows, 0);
  return (
    2 * rowsOf(numbers) < rowsOf(filled) &&
    (words.length > 0 || quantities.every(({ cell }) => ORDINAL.test(cell)))
  );
}

const ORDINAL = /^\s*\d+(st|nd|rd|th)\s*$/i;

/** The classes of a target, sorted. It refuses labels that are nearly all different, or all the same. */
export function describeClasses(
  column: Column,
  gaps: readonly string[],
): { classes: string[]; warnings: Warning[] } {
  const { name } = column;
  const { levels, codes } = readLabels(column, gaps);
  const counts = countLevels({ name, kind: "text", levels, codes });
  const rows = counts.reduce((a, b) => a + b, 0);
  const target = `The target ${JSON.stringify(name)}`;
  if (levels.length === 1) {
    const message = `${target} is ${quote(levels[0])} in every row that has it, so there is nothing to tell apart. If a blank means another class, write that in.`;
    throw new DataError(message, { code: "one_class", column: name });
  }
  const allDifferent = levels.length > (levels.length > FEW_CLASSES ? 0.5 : 0.8) * rows && levels.length > 4;
  if (allDifferent || levels.length > MOST_CLASSES) {
    const why = allDifferent ? "too many to be classes" : `and a model takes at most ${MOST_CLASSES} classes`;
    const advice = holdsLabels(column, gaps)
      ? `They begin ${listNames(levels.slice(0, 3))}. Merge them into fewer, or choose another target.`
      : "If it is a quantity, leave out --task classification.";
    throw new DataError(
      `${target} has ${levels.length} different values in ${rows} rows, ${why}. ${advice}`,
      {
        code: "too_many_classes",
        column: name,
      },
    );
  }
  const rare = levels.filter((_, level) => counts[level] <= RARE_ROWS);
  if (rare.length === 0) return { classes: levels, warnings: [] };
  const where = rowsWhere(codes, (code) => counts[code] <= RARE_ROWS);
  const message =
    `${target} is ${listNames(rare, 5)} in only one or two rows${rare.length > 1 ? " each" : ""} (${where.phrase}). ` +
    "Such a class is kept, but can hardly be learnt. If it is a misspelling, mend it.";
  const { details, ...warning } = warn("rare_class", name, message, where);
  return { classes: levels, warnings: [{ ...warning, details: { ...details, classes: rare } }] };
}

/** One line, if a numeric target may have been meant as classes. */
export function mentionClasses(column: Column, gaps: readonly string[]): Warning[] {
  const values = readNumbers(column, "target", gaps);
  const distinct = new Set<number>();
  for (const value of values) {
    if (!Number.isNaN(value) && (!Number.isInteger(value) || distinct.add(value).size > FEW_VALUES))
      return [];
  }
  if (distinct.size < 2 || distinct.size > values.length / 2) return [];
  const message = `The target ${JSON.stringify(column.name)} has only ${distinct.size} whole values, and is fitted as a quantity. If they are classes, add --task classification.`;
  return [warn("few_values", column.name, message)];
}
