/** Reads columns as numbers. */
import type { Column } from "@quantab/core";
import { type DecimalMark, type NumberReadings, parseNumber, provenMark } from "@quantab/core/rows";
import {
  asText,
  cellError,
  type Fault,
  isPlaceholder,
  readLevels,
  type TextColumn,
  unanimous,
} from "./levels.js";
import { HUGE, type NumberSchema } from "./schema.js";

/** How a column writes its numbers. */
export type NumberStyle = Pick<NumberSchema, "mark" | "unit">;

type Readings = readonly (NumberReadings | undefined)[];

const NOT_A_NUMBER: Fault = {
  code: "not_a_number",
  expected: "is numeric",
  advice: "Write it like 12.5, or leave it empty if unknown.",
};

const CLASSES_ADVICE = "To predict classes, use a foundation model with --task classification.";

/**
 * A column that must be numeric, such as a target or a weight; NaN is a blank. Other text and infinities are
 * errors that name the row and the column's `role`.
 */
export function readNumbers(column: Column, role: string): Float64Array {
  const fault = { ...NOT_A_NUMBER, expected: `is the ${role} and must be numeric` };
  let values: Float64Array;
  if (column.kind === "number") values = column.values;
  else {
    const text = asText(column);
    const readings = text.levels.map(parseNumber);
    if (role === "target" && !readings.some(Boolean)) fault.advice = CLASSES_ADVICE;
    values = readStyled(text, readings, findStyle(readings), fault);
  }
  const row = values.findIndex((value) => Math.abs(value) > HUGE);
  if (row < 0) return values;
  throw cellError(column.name, row, String(values[row]), {
    code: "not_finite",
    expected: `is the ${role} and must lie within ±${HUGE}`,
    advice: "Mend it, or leave it empty if unknown.",
  });
}

/** The decimal mark and the unit that a column's levels show. */
export function findStyle(readings: Readings): NumberStyle {
  const numbers = readings.filter((reading) => reading !== undefined);
  const proofs = numbers.map(provenMark);
  let mark = unanimous(proofs);
  if (!proofs.some(Boolean) && numbers.some(isAmbiguous)) {
    const grouped = numbers.some((reading) => !isAmbiguous(reading) && reading["."] !== 0);
    const commas = numbers.some((reading) => Math.abs(reading["."]) > Math.abs(reading[","]));
    // 1,234 beside 950 is a thousand: whoever drops the zeros of 950,000 writes 1,2 somewhere too.
    if (commas && grouped) mark = ".";
    // 1.234 has a decimal point, unless it stands beside 950. Euros have no thousandths.
    if (!commas && !grouped) mark = ".";
    if (!commas && numbers.some((reading) => reading.unit === "€")) mark = ",";
  }
  // A currency sign may be left off. Any other unit changes the scale (1.2k beside 950), so all must have it.
  const units = numbers.filter((reading) => reading["."] !== 0).map((reading) => reading.unit);
  const unit = units.find(isCurrency) ?? unanimous(units);
  return { ...(mark && { mark }), ...(unit && { unit }) };
}

/** True if a level is a number in that style. */
export function fitsStyle(
  reading: NumberReadings | undefined,
  style: NumberStyle,
): reading is NumberReadings {
  return reading !== undefined && (reading.unit === "" || reading.unit === style.unit);
}

/** Training text as numbers. */
export function readStyled(
  column: TextColumn,
  readings: Readings,
  style: NumberStyle,
  fault: Fault,
): Float64Array {
  return readLevels(column, (level) => {
    const reading = readings[level];
    if (fitsStyle(reading, style)) return resolve(reading, style.mark);
    return isPlaceholder(column.levels[level]) ? NaN : fault;
  });
}

/** A later table's column as the numbers that `schema` describes. */
export function conformNumbers(column: Column, schema: NumberSchema, firstRow: number): Float64Array {
  if (column.kind === "number") return column.values;
  const text = asText(column);
  const readings = text.levels.map(parseNumber);
  const shown = unanimous(readings.map((reading) => reading && provenMark(reading)));
  const { low, high } = schema;
  // Two readings differ a thousandfold, so training's range mostly leaves one, whatever the other rows hold.
  const plausible = (value: number): boolean =>
    Math.abs(value) <= 10 * Math.max(-low, high) && Math.abs(value) >= Math.max(low, -high) / 10;
  const read = (level: number): number | Fault => {
    const [cell, reading] = [text.levels[level], readings[level]];
    if (!reading) {
      if (low === 0 && high === 1 && /^\s*(true|false)\s*$/i.test(cell)) return Number(/t/i.test(cell));
      return isPlaceholder(cell) ? NaN : NOT_A_NUMBER;
    }
    const harmless = !schema.unit && (isCurrency(reading.unit) || (reading.unit === "%" && high <= 1));
    if (reading.unit !== "" && reading.unit !== schema.unit && !harmless) return NOT_A_NUMBER;
    const marks = ([".", ","] as const).filter((mark) => plausible(reading[mark]));
    // Without other evidence, a point is a decimal point.
    const usual = cell.includes(",") ? undefined : ".";
    return resolve(reading, shown ?? (marks.length === 1 ? marks[0] : (schema.mark ?? usual)));
  };
  return readLevels(text, read, firstRow);
}

function resolve(reading: NumberReadings, mark: DecimalMark | undefined): number | Fault {
  if (!isAmbiguous(reading)) return reading[provenMark(reading) ?? "."];
  if (mark) return reading[mark];
  return {
    code: "ambiguous_number",
    expected: "does not show its decimal mark",
    advice: `That is ${reading["."]} or ${reading[","]}. Write the column with decimal points and no thousands separators.`,
  };
}

function isAmbiguous(reading: NumberReadings): boolean {
  return !provenMark(reading) && reading["."] !== reading[","];
}

function isCurrency(unit: string): boolean {
  return /^\p{Sc}$/u.test(unit);
}
