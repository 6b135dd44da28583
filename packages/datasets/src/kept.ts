/** Cells as their file wrote them, for the columns that are copied beside a result. */
import { type Table, unknownName } from "@quantab/core";
import { nameKey } from "@quantab/core/rows";

/** The text of a number, a truth value or a list, which JSON writes without quotes. */
export class Literal {
  readonly text: string;

  constructor(text: string) {
    this.text = text;
  }
}

/** Null is an empty cell. */
export type KeptCell = string | Literal | null;

/** A table or a part of one. */
export interface Piece extends Table {
  /** For each row, the cells of the columns that were asked for. Empty if none were. */
  readonly kept: readonly (readonly KeptCell[])[];
}

/** Where `name` is among `names`: exactly or, failing that, in another spelling. −1 if it is not. */
export function positionOf(name: string, names: readonly string[]): number {
  if (names.includes(name)) return names.indexOf(name);
  const key = nameKey(name);
  return names.findIndex((other) => nameKey(other) === key);
}

/** Where each of `keep` is among `names`. */
export function keptPositions(keep: readonly string[], names: readonly string[]): number[] {
  return keep.map((name) => {
    const position = positionOf(name, names);
    if (position < 0) throw unknownName("column", name, names);
    return position;
  });
}

/** A value of a format that has types. */
export function keptCell(cell: unknown): KeptCell {
  if (cell === null || cell === undefined) return null;
  if (typeof cell === "string" || cell instanceof Literal) return cell;
  if (cell instanceof Date) return cell.toJSON();
  if (typeof cell !== "object") return new Literal(String(cell));
  const json = (item: unknown): string => toJson(keptCell(item));
  if (Array.isArray(cell)) return new Literal(`[${cell.map(json)}]`);
  return new Literal(`{${Object.entries(cell).map(([key, item]) => `${json(key)}:${json(item)}`)}}`);
}

/** A literal that JSON lacks, such as NaN or 007, becomes text. */
export function toJson(cell: KeptCell | number): string {
  if (!(cell instanceof Literal)) return JSON.stringify(cell);
  return /^(-?0\d|-?Infinity|NaN)/.test(cell.text) ? JSON.stringify(cell.text) : cell.text;
}
