/** Reads columns as numbers. */
import type { Column } from "@quantab/core";
import {
  asWritten,
  type DecimalMark,
  type NumberReadings,
  parseNumber,
  provenMark,
  tidy,
} from "@quantab/core/rows";
import { findLead, inSeconds, parseDuration } from "./durations.js";
import { withGaps } from "./gaps.js";
import {
  asText,
  cellError,
  type Fault,
  isPlaceholder,
  OR_GAP,
  readLevels,
  type TextColumn,
  unanimous,
} from "./levels.js";
import { HUGE, type NumberSchema, type Reading } from "./schema.js";

/** How a column writes its numbers. */
export type NumberStyle = Pick<NumberSchema, "mark" | "unit" | "otherUnits" | "clock">;

type Readings = readonly (NumberReadings | undefined)[];

/** The fault of stray text among numbers. */
export const NOT_A_NUMBER: Fault = {
  code: "not_a_number",
  expected: "is numeric",
  advice: `Write it like 12.5, or leave it empty if unknown.${OR_GAP}`,
};

const CLASSES_ADVICE = "If it holds classes, add --task classification.";

/**
 * A column that must be numeric, such as a target or a weight; NaN is a blank, or one of the further spellings in
 * `gaps`. Other text and infinities are errors that name the row and the column's `role`.
 */
export function readNumbers(column: Column, role: string, gaps: readonly string[] = []): Float64Array {
  return readRole(withGaps(column, gaps), role).values;
}

/** As {@link readNumbers}, with the style that the column showed. */
export function readRole(column: Column, role: string): { values: Float64Array; style: NumberStyle } {
  if (column.kind === "number") {
    return { values: checkFinite(column.values, column.name, role), style: styleOfFile(column) };
  }
  const cells = asText(column);
  const clock = findLead(cells.levels.filter((level) => !isPlaceholder(level)));
  const text = clock ? inSeconds(cells, clock) : cells;
  const readings = text.levels.map(parseNumber);
  const style = { ...findStyle(text, readings), ...(clock && { clock }) };
  const fault = faultOfRole(role);
  const advice =
    role === "target"
      ? [...(readings.some(Boolean) ? [fault.advice] : []), CLASSES_ADVICE].join(" ")
      : fault.advice;
  const values = readStyled(text, readings, style, { ...fault, advice });
  return { values: checkFinite(values, column.name, role), style };
}

/** The fault of stray text in a column that has a role. */
export function faultOfRole(role: string): Fault {
  return { ...NOT_A_NUMBER, expected: `is the ${role} and must be numeric` };
}

/** The values, unless one is infinite. Only a target is scaled before it is summed, so others have a nearer limit. */
export function checkFinite(values: Float64Array, name: string, role: string, firstRow = 0): Float64Array {
  const limit = role === "target" ? Number.MAX_VALUE : HUGE;
  const row = values.findIndex((value) => Math.abs(value) > limit);
  if (row < 0) return values;
  throw cellError(name, firstRow + row, String(values[row]), {
    code: "not_finite",
    expected: `is the ${role} and must ${limit === HUGE ? `lie within ±${HUGE}` : "be finite"}`,
    advice: "Mend it, or leave it empty if unknown.",
  });
}

/** The style of a column that its reader typed as numbers. */
export function styleOfFile({ written }: Column): NumberStyle {
  return written?.mark ? { mark: written.mark } : {};
}

/** The marks that a column's levels prove. What a reader has typed it writes with a point, whatever the file did. */
function proofsOf({ levels, written }: TextColumn, readings: Readings): (DecimalMark | undefined)[] {
  return readings.map((reading, level) =>
    written?.mark === "," && /^-?[\d.]+(e[+-]\d+)?$/.test(levels[level])
      ? undefined
      : reading && provenMark(reading),
  );
}

/** The decimal mark and the unit that a column's levels show, or else its file. */
export function findStyle(column: TextColumn, readings: Readings): NumberStyle {
  const numbers = readings.filter((reading) => reading !== undefined);
  const proofs = proofsOf(column, readings);
  const { written } = column;
  let mark = proofs.some(Boolean) ? unanimous(proofs) : written?.mark;
  if (!proofs.some(Boolean) && !written?.proven && numbers.some(isAmbiguous)) {
    const grouped = numbers.some((reading) => !isAmbiguous(reading) && reading["."] !== 0);
    const commas = numbers.some((reading) => Math.abs(reading["."]) > Math.abs(reading[","]));
    // 1,234 beside 950 is a thousand: whoever drops the zeros of 950,000 writes 1,2 somewhere too.
    if (commas && grouped) mark = ".";
    // 1.234 has a decimal point, unless it stands beside 950. Euros have no thousandths.
    if (!commas) mark = grouped ? undefined : ".";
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

/** True for a cell that gives no number in the column's unit, and is no mistake: "bhp", "n/a bhp", or another unit's. */
export function lacksNumber(cell: string, { unit, otherUnits }: NumberStyle): boolean {
  if (!unit) return false;
  const text = tidy(cell).toLowerCase();
  const rest = text.endsWith(unit)
    ? text.slice(0, -unit.length)
    : text.startsWith(unit)
      ? text.slice(unit.length)
      : text;
  // Accountants write zero as "$ -".
  if (isPlaceholder(rest)) return !(isCurrency(unit) && rest.includes("-"));
  return otherUnits?.includes(parseNumber(cell)?.unit ?? text) ?? false;
}

/** Training text as numbers. */
export function readStyled(
  column: TextColumn,
  readings: Readings,
  style: NumberStyle,
  fault: Fault,
): Float64Array {
  return readLevels(column, (level) => {
    const [cell, reading] = [column.levels[level], readings[level]];
    if (fitsStyle(reading, style)) return resolve(reading, style.mark);
    return isPlaceholder(cell) || lacksNumber(cell, style) ? NaN : fault;
  });
}

/** A later table's column as the numbers that `schema` describes. */
export function conformNumbers(
  source: Column,
  schema: NumberSchema,
  { gaps, firstRow, unrelated }: Reading,
  fault = NOT_A_NUMBER,
): Float64Array {
  const { written } = source;
  const current = gaps !== undefined;
  // A file that proves no mark was read with a point, and its 1.234 is read again by training's comma.
  const reread = current && schema.mark === "," && written?.proven === false;
  const column = withGaps(source, gaps);
  if (column.kind === "number" && !reread) return column.values;
  const text = reread ? withGaps(asWritten(asText(source)), gaps) : asText(column);
  const readings = text.levels.map(parseNumber);
  const proofs = current
    ? proofsOf(text, readings)
    : readings.map((reading) => reading && provenMark(reading));
  const ofFile = current && written?.proven && !proofs.some(Boolean) ? written.mark : undefined;
  const shown = ofFile ?? unanimous(proofs);
  const { low, high } = schema;
  // Two readings differ a thousandfold, so training's range mostly leaves one, whatever the other rows hold.
  const plausible = (value: number): boolean =>
    Math.abs(value) <= 10 * Math.max(-low, high) && Math.abs(value) >= Math.max(low, -high) / 10;
  const readDuration = (cell: string): number | undefined => {
    const duration = current && !schema.unit ? parseDuration(cell) : undefined;
    if (!duration || schema.clock) return schema.clock && duration?.[schema.clock];
    // A workbook gives durations as plain seconds.
    return [duration.hours, duration.minutes].find(plausible);
  };
  const read = (level: number): number | Fault => {
    const [cell, reading] = [text.levels[level], readings[level]];
    if (!reading) {
      if (low === 0 && high === 1 && /^\s*(true|false)\s*$/i.test(cell)) return Number(/t/i.test(cell));
      return isPlaceholder(cell) || (current && lacksNumber(cell, schema))
        ? NaN
        : (readDuration(cell) ?? fault);
    }
    if (schema.otherUnits?.includes(reading.unit)) return NaN;
    const harmless = !schema.unit && (isCurrency(reading.unit) || (reading.unit === "%" && high <= 1));
    if (reading.unit !== "" && reading.unit !== schema.unit && !harmless) return fault;
    const marks = ([".", ","] as const).filter((mark) => plausible(reading[mark]));
    const trained = marks.length === 1 ? marks[0] : schema.mark;
    // Without other evidence, a point is a decimal point.
    const usual = cell.includes(",") ? undefined : ".";
    return resolve(reading, (unrelated ? (trained ?? shown) : (shown ?? trained)) ?? usual);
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
