/** Tells a mistyped target, or a code for "unknown", from a heavy tail: it stands alone, beyond a wide void. */
import type { Column, Labelled } from "@quantab/core";

/** The share of rows at each end that may be wild. */
const TAIL = 0.02;
/** A void is wide at this many ranges of the other targets, times how much their own tails stretch that range. */
const WIDE = 10;
const MOST_STRETCH = 100;
/** More different values than this beyond the void are a second population, and no slip. */
const MOST_VALUES = 5;
/** What people write for an unknown number: −9, ±99, ±999, −999.9, 8888, 9998 and the like. */
const SENTINEL = /^(-9|-?99|-?9{2,}[789]|-?8{3,}|-?7{3,})(\.9+)?$/;

const isNegativeSentinel = (value: number): boolean => value < 0 && SENTINEL.test(String(value));

/** The targets, among those of the training and validation rows, that cannot be real. */
export function findWild(train: Labelled, targets: Float64Array): Set<number> {
  let sorted = targets.toSorted();
  const wild = new Set<number>();
  for (;;) {
    const found = [...findVoids(sorted), sentinelAt(sorted, 1), sentinelAt(sorted, -1)].find(
      (values) =>
        values.length > 0 && (values.every(isNegativeSentinel) || !isExplained(train, new Set(values))),
    );
    if (!found || wild.size > 2 * MOST_VALUES) return wild;
    for (const value of found) wild.add(value);
    sorted = sorted.filter((value) => !wild.has(value));
  }
}

/** Grows the middle of the targets outwards, by the shorter step first, and gives what it cannot reach at each end. */
function findVoids(sorted: Float64Array): number[][] {
  const last = sorted.length - 1;
  const tail = Math.max(Math.ceil(TAIL * sorted.length), Math.min(3, Math.floor(sorted.length / 10)));
  let [low, high] = [tail, last - tail];
  if (high - low < 5) return [];
  const middle = sorted[high] - sorted[low];
  while (low > 0 || high < last) {
    const down = low > 0 ? sorted[low] - sorted[low - 1] : Infinity;
    const up = high < last ? sorted[high + 1] - sorted[high] : Infinity;
    const range = sorted[high] - sorted[low];
    if (range > 0 && Math.min(down, up) / range > WIDE * Math.min(range / middle, MOST_STRETCH)) break;
    if (low > 0 && down <= up) low--;
    else high++;
  }
  const ends = [sorted.subarray(0, low), sorted.subarray(high + 1)].map((end) => [...new Set(end)]);
  return ends.filter((values) => values.length <= Math.max(MOST_VALUES, sorted.length / 500));
}

/** The greatest target, or with `side` −1 the least, if it is spelt like a sentinel and lies apart. It may be frequent. */
function sentinelAt(sorted: Float64Array, side: 1 | -1): number[] {
  const value = sorted[side > 0 ? sorted.length - 1 : 0];
  if (!SENTINEL.test(String(value))) return [];
  const rest = sorted.filter((other) => other !== value);
  const [least, most] = [rest[0], rest[rest.length - 1]];
  if (rest.length < Math.max(5, sorted.length / 2) || least === most) return [];
  // Prices end in nines too, so a positive one must lie further out.
  if (side > 0) return value > 0 && value - most > 3 * (most - least) ? [value] : [];
  return value < 0 && (least - value > most - least || (least >= 0 && value <= -99)) ? [value] : [];
}

/** Whether one column singles out the rows with these targets, as a plan's name does its price. Then they are real. */
function isExplained({ table, targets }: Labelled, values: ReadonlySet<number>): boolean {
  const rows = [...targets.keys()].filter((row) => values.has(targets[row]));
  const singlesOut = (column: Column): boolean => {
    if (column.kind === "text") {
      const level = column.codes[rows[0]];
      const shared = rows.length >= 3 && level >= 0 && rows.every((row) => column.codes[row] === level);
      return shared && column.codes.filter((code) => code === level).length <= 2 * rows.length;
    }
    const others = column.values.filter((cell, row) => !Number.isNaN(cell) && !values.has(targets[row]));
    const least = others.reduce((a, b) => Math.min(a, b), Infinity);
    const most = others.reduce((a, b) => Math.max(a, b), -Infinity);
    const far = (cell: number): boolean => Math.max(cell - most, least - cell) > 3 * (most - least);
    return rows.length >= 2 && rows.every((row) => far(column.values[row]));
  };
  return rows.length > 0 && table.columns.some(singlesOut);
}
