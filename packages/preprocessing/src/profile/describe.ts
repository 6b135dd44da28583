/** Makes the profile of the training rows. Each cell of its background stands for five rows or more. */
import { type Column, countBelow, createGenerator, type Labelled, mean, type Table } from "@quantab/core";
import { sampleRows } from "@quantab/core/internal";
import { type Clocks, findClocks } from "../clocks.js";
import type { Schema } from "../schema.js";
import { arrange } from "./arrange.js";
import { type ColumnCounts, type Profile, sizesOf, tally } from "./profile.js";

/** More rows would take time, and move a share by under 0.004. */
const MOST_ROWS = 20_000;
const MOST_BINS = 16;
const FEWEST_ROWS = 5;
/** Explaining a row takes two predictions for each cell of the background, so a narrow table can afford more rows. */
const BACKGROUND = { least: 16, most: 64, cells: 384 };

export function describeColumns(
  train: Labelled,
  schema: Schema,
  { clocks, time, everyRow }: Partial<Clocks> & { readonly everyRow?: Table } = {},
): Profile {
  const sample = (rows: Labelled): Labelled => sampleRows(rows, MOST_ROWS, createGenerator("profile"));
  const { table, targets } = sample(train);
  const whole = everyRow
    ? sample({ table: everyRow, targets: new Float64Array(everyRow.rows) }).table
    : table;
  const size = Math.min(
    Math.max(Math.floor(BACKGROUND.cells / table.columns.length), BACKGROUND.least),
    BACKGROUND.most,
  );
  const cells = table.columns.map((column, position) => {
    if (column.kind !== "text") return typicalValues(sortedSizes(column), table.rows, size);
    // No text can be made up, so the background has a gap in its place.
    return schema.columns[position].kind === "text"
      ? slots(size, () => -1)
      : typicalLabels(column, targets, size);
  });
  const backgrounds = arrange(table, cells);
  return {
    rows: whole.rows,
    ...(time !== undefined && { time }),
    columns: countColumns(whole, schema, clocks).map((counted, position) => ({
      ...counted,
      background: backgrounds[position].map((cell) => (Number.isNaN(cell) ? null : cell)),
    })),
  };
}

/** Without `clocks`, they are the dates, and the numbers that move with the first of those. */
export function countColumns(table: Table, schema: Schema, clocks?: readonly number[]): ColumnCounts[] {
  const date = table.columns.find(({ kind }) => kind === "date");
  const moving = clocks ?? (date ? findClocks(table, date.name).clocks : []);
  return table.columns.map((column, position) => {
    const own = schema.columns[position];
    if (own.kind === "category") return tally(column, own);
    if (moving.includes(position)) return { ...tally(column, own), clock: true };
    const cuts = cutsOf(sortedSizes(column));
    return { ...tally(column, own, cuts), cuts };
  });
}

function sortedSizes(column: Column): Float64Array {
  return sizesOf(column)
    .filter((size) => !Number.isNaN(size))
    .sort();
}

/** `count` values, each from the middle of its share of 0 to 1. */
function slots<Value>(count: number, at: (level: number) => Value): Value[] {
  return Array.from({ length: count }, (_, i) => at((i + 0.5) / count));
}

/** Up to `most` slices of about equal size, as their ends from 0 to `count`. */
function sliceEnds(count: number, most: number): number[] {
  const slices = Math.max(1, Math.min(most, Math.floor(count / FEWEST_ROWS)));
  return Array.from({ length: slices + 1 }, (_, i) => Math.floor((i * count) / slices));
}

/** The first position of the values that equal the one at `position`, and that after their last. */
function tiesOf(sorted: Float64Array, position: number): [start: number, end: number] {
  return [countBelow(sorted, sorted[position]), sorted.lastIndexOf(sorted[position]) + 1];
}

/** Each lies between two neighbouring values, as near to an even share as ties allow. */
function cutsOf(sorted: Float64Array): number[] {
  const places = sliceEnds(sorted.length, MOST_BINS)
    .slice(1, -1)
    .flatMap((place) =>
      tiesOf(sorted, place)
        .filter((end) => end > 0 && end < sorted.length)
        .sort((a, b) => Math.abs(a - place) - Math.abs(b - place))
        .slice(0, 1),
    );
  return [...new Set(places)]
    .sort((a, b) => a - b)
    .map((place) => {
      const half = (sorted[place] - sorted[place - 1]) / 2;
      const cut = shortest(sorted[place - 1] + half, half / 2);
      // Two neighbouring doubles have none between them.
      return cut < sorted[place] ? cut : sorted[place - 1];
    });
}

/** Gaps in their share, and a value for each slice of the rest: its middle one if that is common, or else its mean. */
function typicalValues(sorted: Float64Array, rows: number, size: number): number[] {
  const known = sorted.length < FEWEST_ROWS ? 0 : Math.round((size * sorted.length) / rows);
  const ends = sliceEnds(sorted.length, known);
  const values = slots(known, (level) => {
    const slice = Math.floor(level * (ends.length - 1));
    const [from, to] = [ends[slice], ends[slice + 1]];
    const [start, end] = tiesOf(sorted, (from + to) >> 1);
    if (end - start >= Math.max(FEWEST_ROWS, (to - from) / 10)) return sorted[start];
    return shortest(mean(sorted.subarray(from, to)), (sorted[to - 1] - sorted[from]) / 200);
  });
  return [...values, ...slots(size - known, () => NaN)];
}

/** Labels in their shares, evenly from those of low targets to those of high ones. A rare one counts as unseen. */
function typicalLabels(
  { codes, levels }: Column & { kind: "text" },
  targets: Float64Array,
  size: number,
): number[] {
  // A gap comes first, so that it has a place too.
  const [counts, totals] = [0, 1].map(() => new Float64Array(levels.length + 1));
  for (const [row, code] of codes.entries()) {
    counts[code + 1]++;
    totals[code + 1] += targets[row];
  }
  const sorted = codes.toSorted(
    (a, b) => totals[a + 1] / counts[a + 1] - totals[b + 1] / counts[b + 1] || a - b,
  );
  return slots(size, (level) => {
    const code = sorted[Math.floor(level * sorted.length)];
    return counts[code + 1] >= FEWEST_ROWS ? code : levels.length - 1;
  });
}

/** The number of the fewest digits within `tolerance` of `value`. */
function shortest(value: number, tolerance: number): number {
  for (let digits = 1; digits < 17; digits++) {
    const rounded = Number(value.toPrecision(digits));
    if (Math.abs(rounded - value) <= tolerance) return rounded;
  }
  return value;
}
