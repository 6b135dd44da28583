/** The spellings of a gap that a schema adds to those that every reader knows. */
import type { Column } from "@quantab/core";
import { isCode, parseNumber, tidy } from "@quantab/core/rows";
import { parseDate } from "./parse-date.js";

/** Excel's errors in any language, such as #DIV/0! and #¿NOMBRE?; LibreOffice's; and a cell too narrow to show. */
export const SHEET_ERROR =
  /^(#[¡¿]?\p{Lu}[\p{Lu}/0_.]+[!?]|#(N\/[BD]|NV|Н\/Д|GETTING_DATA)|Err:\d{3}|#{4,})$/u;

/**
 * The column with a spreadsheet's errors and the user's `gaps` made blank. A number or a date among those matches by
 * value, so -999 is also -999.0. Without a list, as in a schema of the first reading, nothing changes.
 */
export function withGaps<Kind extends Column>(column: Kind, gaps: readonly string[] | undefined): Kind;
export function withGaps(column: Column, gaps: readonly string[] | undefined): Column {
  if (!gaps || (gaps.length === 0 && column.kind !== "text")) return column;
  const numbers = new Set(gaps.filter((gap) => !isCode(gap) && !parseNumber(gap)?.unit).map(numberOf));
  const times = new Set(gaps.map(timeOf));
  for (const values of [numbers, times]) values.delete(NaN);
  if (column.kind !== "text") {
    const blanks = column.kind === "date" ? times : numbers;
    if (!column.values.some((value) => blanks.has(value))) return column;
    return { ...column, values: column.values.map((value) => (blanks.has(value) ? NaN : value)) };
  }
  const words = new Set(gaps.map((gap) => tidy(gap).toLowerCase()));
  const blank = column.levels.map(
    (level) =>
      // The full pattern takes a millisecond to compile, which a model's first row would feel.
      (/#|Err:/.test(level) && SHEET_ERROR.test(level.trim())) ||
      (words.size > 0 && words.has(tidy(level).toLowerCase())) ||
      (numbers.size > 0 && !isCode(level) && numbers.has(numberOf(level))) ||
      (times.size > 0 && times.has(timeOf(level))),
  );
  if (!blank.includes(true)) return column;
  return {
    ...column,
    codes: column.codes.map((code) => (blank[code] ? -1 : code)),
    levels: column.levels.map((level, code) => (blank[code] ? "" : level)),
  };
}

/** A plain number, or one in a unit that is a word: 5A is a label, and -999 kg a gap. */
function numberOf(text: string): number {
  const readings = /\d\p{L}+$/u.test(text) ? undefined : parseNumber(text);
  if (!readings) return NaN;
  return Number.isNaN(readings["."]) ? readings[","] : readings["."];
}

function timeOf(text: string): number {
  const readings = parseDate(text);
  return readings ? readings.day || readings.month : NaN;
}
