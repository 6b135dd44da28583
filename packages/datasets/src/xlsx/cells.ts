/** One cell of a sheet: its value, and how it was written. */
import { type KeptCell, keptCell, Literal } from "../kept.js";
import { GENERAL } from "./number-format.js";
import type { Workbook } from "./workbook.js";
import { type Attributes, unescaped } from "./xml.js";

export interface Cell {
  /** Text, a number, a truth value, a date, or null for a gap. A duration or a time of day is in seconds. */
  readonly value: unknown;
  written(): KeptCell;
}

const DAY_MS = 86_400_000;
/** 1 January 1970 as a serial day, counted from 1900 and from 1904. */
const [UNIX_DAY, UNIX_DAY_1904] = [25_569, 24_107];

/** The cell with these attributes, of which `t` is its type and `s` its style, and this content. */
export function readCell({ t = "n", s = "0", r }: Attributes, content: string, book: Workbook): Cell {
  const invalid = (): never => {
    throw new Error(`${r ? `cell ${r}` : "a cell"} has no valid value`);
  };
  if (t === "s" || t === "str" || t === "inlineStr") {
    const text = t === "s" ? (book.strings[Number(content)] ?? invalid()) : unescaped(content);
    return { value: text.trim() || null, written: () => text };
  }
  if (t === "e") return { value: null, written: () => content };
  if (t === "b") {
    const value = content === "1" || content === "true";
    return { value, written: () => keptCell(value) };
  }
  const format = book.formats[Number(s)] ?? GENERAL;
  if (t === "d") {
    const length = isoDuration(content);
    if (length !== undefined) return duration(length);
    // Without an offset, JavaScript would take the machine's time zone.
    const time = Date.parse(/T[\d:.]+$/.test(content) ? `${content}Z` : content);
    if (Number.isNaN(time)) invalid();
    return format.kind === "duration" ? duration(((time % DAY_MS) + DAY_MS) % DAY_MS) : date(time);
  }
  const value = Number(content);
  if (t !== "n" || Number.isNaN(value)) invalid();
  if (format.kind === "number") {
    // Excel holds 15 digits, but other writers put a long identifier here whole.
    const long = /^-?\d+$/.test(content) && !Number.isSafeInteger(value) && String(value) !== content;
    return {
      value: long ? content : value,
      written: () => new Literal(long ? content : padded(value, format)),
    };
  }
  const sinceUnix = Math.round((value - (book.from1904 ? UNIX_DAY_1904 : UNIX_DAY)) * DAY_MS);
  return format.kind === "date" ? date(sinceUnix) : duration(Math.round(value * DAY_MS));
}

/** The milliseconds of a time such as 03:03:51, or of a duration such as PT3H3M51S. */
function isoDuration(text: string): number | undefined {
  const parts =
    /^()()T?(\d+):(\d+)(?::([\d.]+))?Z?$/.exec(text) ??
    /^(-?)P(?:(\d+)D)?T?(?:(\d+)H)?(?:(\d+)M)?(?:([\d.]+)S)?$/.exec(text);
  if (!parts) return undefined;
  const [days, hours, minutes, seconds] = parts.slice(2).map((part) => Number(part ?? 0));
  return (parts[1] ? -1 : 1) * Math.round(1000 * (((24 * days + hours) * 60 + minutes) * 60 + seconds));
}

function date(time: number): Cell {
  const value = new Date(time);
  return { value, written: () => value.toJSON()?.replace(/(T00:00:00)?\.000Z$|Z$/, "") ?? null };
}

function duration(milliseconds: number): Cell {
  const size = Math.abs(milliseconds);
  const minutes = (): string => new Date(size % DAY_MS).toJSON().slice(14, size % 1000 ? 23 : 19);
  return {
    value: milliseconds / 1000,
    written: () => `${milliseconds < 0 ? "-" : ""}${Math.floor(size / 3_600_000)}:${minutes()}`,
  };
}

/** With the zeros that its format shows, as in 007 and 1.50. No digit is rounded away. */
function padded(value: number, { digits, decimals }: { digits: number; decimals: number }): string {
  const [, sign, whole, fraction = ""] = /^(-?)(\d+)(?:\.(\d+))?$/.exec(String(value)) ?? [];
  if (whole === undefined) return String(value);
  const after = fraction.padEnd(decimals, "0");
  return `${sign}${whole.padStart(digits, "0")}${after && "."}${after}`;
}
