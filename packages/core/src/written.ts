/**
 * Keeps what typing a cell of text loses: the zero of 3.10, the form of 12e3, and NA as against a blank. A reader
 * cannot know that a column holds labels, and a column of measurements must cost nothing for it.
 */
import type { DecimalMark } from "./spelling.js";
import type { Column, Written } from "./table.js";

type TextColumn = Extract<Column, { kind: "text" }>;

/** A longer number is a measurement, and is known by its value. */
const LONGEST = 15;
/** A row's form is 0 if it follows its column, 1 + its decimals, or this + its position in `words`. */
const FIRST_WORD = LONGEST + 2;
const MOST_FORMS = 2 ** 16;
const PLAIN = /^-?(0|[1-9]\d*)(\.\d+)?$/;
const [POINT, MINUS, ZERO] = [".", "-", "0"].map((character) => character.charCodeAt(0));

/** Takes note of how one column's cells are written. Programs pad all numbers alike, which takes one number to say. */
export class WritingRecorder {
  readonly #markCode: number;
  readonly #words = new Map<string, number>();
  /** The fewest decimals so far. It is fixed once a cell has been padded to it. */
  #decimals = LONGEST;
  #padded = false;
  #forms: Uint16Array | undefined;

  /** `mark` is the one by which the numbers are read. */
  constructor(mark: DecimalMark) {
    this.#markCode = mark.charCodeAt(0);
  }

  /** Notes a cell that was read as a number. */
  number(row: number, text: string, markCode = this.#markCode): void {
    const last = text.length - 1;
    if (last >= LONGEST) return;
    let at = last;
    while (at >= 0 && text.charCodeAt(at) >= ZERO && text.charCodeAt(at) <= ZERO + 9) at--;
    if (at < 0 || (at === 0 && text.charCodeAt(0) === MINUS)) this.decimals(row, 0, false);
    else if (text.charCodeAt(at) === markCode) this.decimals(row, last - at, text.charCodeAt(last) === ZERO);
    else if (/^\d+e\d+$/i.test(text)) this.word(row, text);
  }

  /** Notes a number with that many decimals. It is `padded` if the last of them is a zero. */
  decimals(row: number, decimals: number, padded: boolean): void {
    if (decimals === this.#decimals) this.#padded ||= padded;
    else if (decimals > this.#decimals ? padded : this.#padded) this.#store(row, 1 + decimals);
    else if (decimals < this.#decimals) [this.#decimals, this.#padded] = [decimals, padded];
  }

  /** Notes a cell that was left as text, which may look just like a number that was not. */
  text(row: number, text: string): void {
    if (text.charCodeAt(0) <= ZERO + 9 && PLAIN.test(text)) this.number(row, text, POINT);
  }

  /** Notes a cell letter for letter. */
  word(row: number, text: string): void {
    const form = this.#words.get(text) ?? FIRST_WORD + this.#words.size;
    if (form >= MOST_FORMS) return;
    this.#words.set(text, form);
    this.#store(row, form);
  }

  /** What was noted, for a column `rows` long. */
  finish(rows: number): Pick<Written, "decimals" | "forms" | "words"> {
    return {
      decimals: this.#padded ? this.#decimals : 0,
      words: [...this.#words.keys()],
      ...(this.#forms && { forms: this.#resized(rows) }),
    };
  }

  #store(row: number, form: number): void {
    if (!this.#forms || row >= this.#forms.length) this.#forms = this.#resized(2 * row + 16);
    this.#forms[row] = form;
  }

  #resized(rows: number): Uint16Array {
    const forms = new Uint16Array(rows);
    if (this.#forms) forms.set(this.#forms.subarray(0, rows));
    return forms;
  }
}

/** The cells as their file wrote them, but for a decimal comma, which is a point. */
export function asWritten(column: TextColumn): TextColumn {
  const { name, written } = column;
  if (!written) return column;
  const spell = (level: string | undefined, form: number): string | undefined => {
    if (form >= FIRST_WORD) return written.words[form - FIRST_WORD];
    if (level === undefined || level.length > LONGEST || !PLAIN.test(level)) return level;
    const [whole, fraction = ""] = level.split(".");
    const digits = fraction.replace(/0+$/, "").padEnd(form > 0 ? form - 1 : written.decimals, "0");
    return digits ? `${whole}.${digits}` : whole;
  };
  const levels = column.levels.map((level) => spell(level, 0) ?? level);
  const { forms } = written;
  if (!forms) return { name, kind: "text", codes: column.codes, levels };
  const known = new Map<number, number>();
  const codes = column.codes.map((code, row) => {
    if (forms[row] === 0) return code;
    const pair = code * MOST_FORMS + forms[row];
    if (!known.has(pair)) {
      const cell = spell(column.levels[code], forms[row]);
      known.set(pair, cell === undefined ? -1 : levels.push(cell) - 1);
    }
    return known.get(pair) ?? -1;
  });
  return { name, kind: "text", codes, levels };
}
