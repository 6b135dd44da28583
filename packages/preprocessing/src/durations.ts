/** Reads durations and times of day as seconds. */
import { spellValue, tidy } from "@quantab/core/rows";
import type { TextColumn } from "./levels.js";
import type { ClockLead } from "./schema.js";

/** The seconds that a text means if 3:05 begins with hours, and if it begins with minutes. */
export type DurationReadings = Readonly<Record<ClockLead, number>>;

/** Python writes "1 day, 3:03:51", and pandas "-1 days +03:03:51". */
const CLOCK = /^(?:(-?\d+) days?,? )?([+-]?)(\d+):([0-5]\d)(?::([0-5]\d))?([.,]\d+)?(?: ?([ap])\.?m\.?)?$/i;
const ISO = /^(-?)P(?:(\d+)D)?T(?=\d)(?:(\d+)H)?(?:(\d+)M)?(?:(\d+(?:\.\d+)?)S)?$/;

/** Reads 3:03:51, 3:05, 3:05.2, 3:05 PM, 2 days 03:03:51 or PT3H3M51S. */
export function parseDuration(cell: string): DurationReadings | undefined {
  if (cell.length > 60 || !/[:P]/.test(cell)) return undefined;
  const text = tidy(cell);
  const iso = ISO.exec(text);
  if (iso) {
    const [days, hours, minutes, seconds] = iso.slice(2).map((part) => Number(part ?? 0));
    return either((iso[1] ? -1 : 1) * (((24 * days + hours) * 60 + minutes) * 60 + seconds));
  }
  const clock = CLOCK.exec(text);
  if (!clock) return undefined;
  const [, days, sign, first, second, third, fraction, half] = clock;
  const direction = sign === "-" ? -1 : 1;
  const lead = half ? (Number(first) % 12) + (/p/i.test(half) ? 12 : 0) : Number(first);
  const pair = 60 * lead + Number(second);
  const rest = Number(`0${fraction?.replace(",", ".") ?? ""}`);
  if (third || days || half)
    return either(86_400 * Number(days ?? 0) + direction * (60 * pair + Number(third ?? 0) + rest));
  return fraction
    ? either(direction * (pair + rest))
    : { hours: direction * 60 * pair, minutes: direction * pair };
}

function either(seconds: number): DurationReadings {
  return { hours: seconds, minutes: seconds };
}

/**
 * What 3:05 begins with in a training column, if most of its levels are durations. It is hours, as in a spreadsheet,
 * unless the column goes on from 59:12 to 1:02:03 or has fractions.
 */
export function findLead(levels: readonly string[]): ClockLead | undefined {
  const durations = levels.filter(parseDuration);
  if (2 * durations.length <= levels.length) return undefined;
  const isPair = (level: string): boolean => /^\s*[+-]?\d+:\d\d\s*$/.test(level);
  const countsSeconds = (level: string): boolean => /:\d\d:(?!00)|:\d\d[.,]/.test(level);
  return durations.some(isPair) && durations.some(countsSeconds) ? "minutes" : "hours";
}

/** The column with each duration written as its seconds. */
export function inSeconds(column: TextColumn, lead: ClockLead): TextColumn {
  const levels = column.levels.map((level) => {
    const readings = parseDuration(level);
    return readings ? spellValue(readings[lead], "number") : level;
  });
  return { ...column, levels };
}
