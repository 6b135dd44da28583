/** The common spellings of a date. `Date.parse` is of no use: it accepts "room 1", and goes by the local zone. */
import { tidy } from "@quantab/core/rows";
import type { DayOrder } from "./schema.js";

/** What a text means if the day comes first, and if the month does: milliseconds since 1970, or NaN. */
export type DateReadings = Readonly<Record<DayOrder, number>>;

const MONTHS = "january february march april may june july august september october november december".split(
  " ",
);
const WEEKDAY = /^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? /;
const TIME =
  /(?:t|,? )(\d\d?):(\d\d)(?::(\d\d(?:[.,]\d+)?))? ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)? ?(?:([+-])(\d\d):?(\d\d)?)?(?: \(.*\))?$/;
const YEAR_FIRST = /^(\d{4})([-/.])(\d\d?)\2(\d\d?)$/;
const YEAR_AND_MONTH = /^((?:19|20)\d\d)[-/](\d\d)$/;
const YEAR_LAST = /^(\d\d?)([-/.]) ?(\d\d?)\2 ?(\d{4}|\d\d)$/;
const DAY_AND_NAME = /^(?:(\d\d?)(?:st|nd|rd|th|\.)?[ /-]?)?([a-z]{3,9})\.?,?[ /-]?(\d{4}|\d\d)$/;
const NAME_AND_DAY = /^([a-z]{3,9})\.?[ /-](\d\d?)(?:st|nd|rd|th)?,?[ /-](\d{4}|\d\d)$/;

/** Reads a date, with a time of day if it has one. A time without a zone is in UTC. */
export function parseDate(cell: string): DateReadings | undefined {
  if (cell.length < 6 || cell.length > 100) return undefined;
  const text = tidy(cell).toLowerCase().replace(WEEKDAY, "");
  const clock = TIME.exec(text);
  const days = parseDay(clock ? text.slice(0, clock.index) : text);
  const time = clock ? timeOfDay(clock) : 0;
  const [day, month] = [days[0] + time, (days[1] ?? days[0]) + time];
  return Number.isNaN(day) && Number.isNaN(month) ? undefined : { day, month };
}

/** Midnight of the day; where day and month could be swapped, in both orders. */
function parseDay(text: string): number[] {
  let parts = YEAR_FIRST.exec(text);
  if (parts) return [midnight(parts[1], Number(parts[3]), Number(parts[4]))];
  parts = YEAR_AND_MONTH.exec(text);
  if (parts) return [midnight(parts[1], Number(parts[2]), 1)];
  parts = YEAR_LAST.exec(text);
  if (parts) {
    const [a, b, year] = [Number(parts[1]), Number(parts[3]), parts[4]];
    if (parts[2] !== ".") return [midnight(year, b, a), midnight(year, a, b)];
    // Those who write dots put the day first. 1.2.10 is a version.
    return [year.length === 4 || text.length === 8 ? midnight(year, b, a) : NaN];
  }
  parts = NAME_AND_DAY.exec(text);
  if (parts) return [midnight(parts[3], monthNamed(parts[1]), Number(parts[2]))];
  parts = DAY_AND_NAME.exec(text);
  // "March 12" names no year.
  if (!parts || (!parts[1] && parts[3].length === 2)) return [NaN];
  return [midnight(parts[3], monthNamed(parts[2]), Number(parts[1] ?? 1))];
}

function monthNamed(name: string): number {
  return MONTHS.findIndex((month) => month.startsWith(name)) + 1;
}

function midnight(yearText: string, month: number, day: number): number {
  // As in POSIX, a year of two digits lies between 1969 and 2068.
  const year = yearText.length === 2 ? 1969 + ((Number(yearText) + 31) % 100) : Number(yearText);
  const date = new Date(0);
  date.setUTCFullYear(year, month - 1, day);
  return date.getUTCMonth() === month - 1 && date.getUTCDate() === day ? date.getTime() : NaN;
}

function timeOfDay(parts: RegExpExecArray): number {
  const [, hourText, minute, secondText = "0", half, sign, zoneHour = 0, zoneMinute = 0] = parts;
  const [written, second] = [Number(hourText), Number(secondText.replace(",", "."))];
  if (written > (half ? 12 : 24) || Number(minute) > 59 || second >= 61) return NaN;
  const hour = half ? (written % 12) + (half === "p" ? 12 : 0) : written;
  const zone = (sign === "-" ? -1 : 1) * (60 * Number(zoneHour) + Number(zoneMinute));
  return 60_000 * (60 * hour + Number(minute) - zone) + Math.round(1000 * second);
}
