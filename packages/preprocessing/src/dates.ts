/** Reads columns as times. */
import type { Column, Warning } from "@quantab/core";
import { parseNumber } from "@quantab/core/rows";
import { parseDuration } from "./durations.js";
import { withGaps } from "./gaps.js";
import {
  asText,
  type Fault,
  isPlaceholder,
  OR_GAP,
  readLevels,
  rowsWhere,
  type TextColumn,
  unanimous,
  warn,
} from "./levels.js";
import { readNumbers } from "./numbers.js";
import { type DateReadings, parseDate } from "./parse-date.js";
import type { DateSchema, DayOrder, Reading } from "./schema.js";

/** The milliseconds of a day. */
export const DAY_MS = 86_400_000;

type Readings = readonly (DateReadings | undefined)[];

const NOT_A_DATE: Fault = {
  code: "not_a_date",
  expected: "should hold dates",
  advice: `Write it like 2024-01-31, or leave it empty if unknown.${OR_GAP}`,
};

const AMBIGUOUS: Fault = {
  code: "ambiguous_date",
  expected: "does not show whether the day or the month comes first",
  advice: "Write its dates like 2024-01-31.",
};

/**
 * A column that orders rows in time: dates as milliseconds since 1970, or numbers as they are. NaN is a blank, or one
 * of the further spellings in `gaps`.
 */
export function readTimes(source: Column, gaps: readonly string[] = []): Float64Array {
  const column = withGaps(source, gaps);
  if (column.kind !== "text") return column.values;
  const readings = column.levels.map(parseDate);
  if (!readings.some(Boolean) && column.levels.some((level) => parseNumber(level) ?? parseDuration(level)))
    return readNumbers(column, "time");
  return readDates(column, readings, findOrder(readings));
}

/** The order of day and month that a column's levels prove, if they agree. */
export function findOrder(readings: Readings): DayOrder | undefined {
  return unanimous(readings.map((reading) => reading && provenOrder(reading)));
}

/** Training text as times. `advice` adds to the message for a cell that is no date. */
export function readDates(
  column: TextColumn,
  readings: Readings,
  first?: DayOrder,
  advice = "",
): Float64Array {
  return readLevels(column, (level) => {
    const reading = readings[level];
    if (reading) return resolve(reading, first);
    return isPlaceholder(column.levels[level]) ? NaN : { ...NOT_A_DATE, advice: NOT_A_DATE.advice + advice };
  });
}

/** A later table's column as the times that `schema` describes. */
export function conformDates(
  source: Column,
  schema: DateSchema,
  { gaps, firstRow, unrelated }: Reading,
  warnings: Warning[],
): Float64Array {
  const column = withGaps(source, gaps);
  if (column.kind === "date") return column.values;
  const text = asText(column);
  const readings = text.levels.map(parseDate);
  const proofs = readings.map((reading) => reading && provenOrder(reading));
  const shown = proofs.some(Boolean) ? unanimous(proofs) : schema.first;
  const first = unrelated ? (schema.first ?? shown) : shown;
  const other = proofs.find((proof) => proof && schema.first && proof !== schema.first);
  if (other && first) {
    const rows = rowsWhere(text.codes, (code) => proofs[code] === other, firstRow);
    const where = rows.details.count > 0 ? rows.phrase : "earlier rows";
    const outcome =
      first === other
        ? "It is read that way throughout"
        : "Dates that fit both orders are read as in training";
    const message = `Column ${JSON.stringify(schema.name)} puts the ${other} first in ${where}, where training put the ${schema.first} first. ${outcome}.`;
    warnings.push(warn("other_date_order", schema.name, message, rows));
  }
  const read = (level: number): number | Fault => {
    const [cell, reading] = [text.levels[level], readings[level]];
    if (reading) return resolve(reading, first);
    return isPlaceholder(cell) ? NaN : (timeOfNumber(Number(cell), schema) ?? NOT_A_DATE);
  };
  return readLevels(text, read, firstRow);
}

/** 2024-03-25 for 20240325. */
export function withHyphens(cell: string): string {
  return cell.replace(/^(\d{4})(\d\d)(\d\d)$/, "$1-$2-$3");
}

/** A number as a date, if its digits, or else just one way of counting time, put it within ten years of training. */
function timeOfNumber(value: number, { low, high }: DateSchema): number | undefined {
  const compact = parseDate(withHyphens(String(value)))?.day ?? NaN;
  // A spreadsheet counts days, and its day 25569 is 1 January 1970.
  const serial = Math.round((value - 25_569) * DAY_MS);
  const margin = 3653 * DAY_MS;
  const times = [compact, serial, 1000 * value, value].filter((t) => t > low - margin && t < high + margin);
  return times.length === 1 || times[0] === compact ? times[0] : undefined;
}

function provenOrder(reading: DateReadings): DayOrder | undefined {
  if (Number.isNaN(reading.month)) return "day";
  return Number.isNaN(reading.day) ? "month" : undefined;
}

function resolve(reading: DateReadings, first: DayOrder | undefined): number | Fault {
  const order = reading.day === reading.month ? "day" : (provenOrder(reading) ?? first);
  return order ? reading[order] : AMBIGUOUS;
}
