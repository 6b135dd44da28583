/** Finds the features that tell the time, once the user has named it. */
import type { Table } from "@quantab/core";
import { DAY_MS } from "./dates.js";

export interface Clocks {
  /** The positions of all dates, and of numbers that only rise or only fall with time, such as a counter or a decimal year. */
  readonly clocks: readonly number[];
  /** The position of the named column, if it is a feature of dates or numbers. */
  readonly time?: number;
  /** Whether the time is a date that spans too few months for a member to learn the seasons. */
  readonly isUnderAYear: boolean;
}

/** `given` are the times that split the rows, if any do. The named column need then be no feature. */
export function findClocks({ columns }: Table, name: string, given?: Float64Array): Clocks {
  const named = columns.find((column) => column.name === name);
  const times = given ?? (named && named.kind !== "text" ? named.values : new Float64Array());
  const order = Int32Array.from(times.keys())
    .filter((row) => !Number.isNaN(times[row]))
    .sort((i, j) => times[i] - times[j]);
  const span = times[order[order.length - 1]] - times[order[0]];
  /** Rows of one time may come in any order. */
  const passes = (values: Float64Array, sign: number): boolean => {
    let [now, before, most] = [-Infinity, -Infinity, -Infinity];
    return order.every((row) => {
      if (times[row] > now) [now, before] = [times[row], most];
      const value = sign * values[row];
      if (value > most) most = value;
      return !(value < before);
    });
  };
  const clocks = columns.flatMap((column, position) =>
    column.kind === "date" ||
    (column.kind === "number" && span > 0 && [1, -1].some((sign) => passes(column.values, sign)))
      ? position
      : [],
  );
  const time = clocks.find((position) => columns[position] === named);
  return { clocks, time, isUnderAYear: named?.kind === "date" && span <= 365 * DAY_MS };
}
