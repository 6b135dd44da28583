/** The one splitter: every hold-out is made here, without leaking across groups or time. */
import { DataError, type Generator, UsageError } from "@quantab/core";

/** What to split. */
export interface FoldOptions {
  /** How many rows there are. */
  readonly rows: number;
  /** How many folds are wanted; fewer are made if rows or groups run short. 1 holds out a fifth. */
  readonly folds: number;
  /** Decides the shuffle. */
  readonly generator: Generator;
  /** Each row's time. There is then one fold, whose validation part is the latest fifth. */
  readonly time?: Float64Array;
  /** Each row's group, which stays whole; a row with −1 is a group of its own. */
  readonly group?: Int32Array;
  /** Each row's class, from 0. Every class is spread evenly over the folds, and one fold never holds a class whole. */
  readonly strata?: ArrayLike<number>;
  /** With one fold: holds out about this many random rows, in place of an even fifth. */
  readonly size?: number;
}

/** The rows of one fold, in rising order. Neither part is empty. */
export interface Fold {
  /** To learn from. */
  readonly train: Int32Array;
  /** All the others. */
  readonly validation: Int32Array;
}

/**
 * Random folds, folds of whole groups, or one split in time with equal times on the same side. With both a time
 * and a group, the groups that begin last are held out.
 */
export function makeFolds({ rows, folds, generator, time, group, strata, size }: FoldOptions): Fold[] {
  if (!Number.isInteger(folds) || folds < 1) {
    throw new UsageError(`The number of folds must be a whole number from 1 up, not ${folds}.`, {
      code: "bad_option",
    });
  }
  if (rows < 2) throw cannotSplit(`there ${rows === 1 ? "is only 1 row" : "are no rows"}`);
  if (time) return [splitInTime(time, group)];
  const order = generator.permutation(rows);
  const count = folds === 1 ? 5 : folds;
  let foldOf: Int32Array = order.map((i) => i % count);
  if (group || strata || size !== undefined) {
    const units = unitsOf(order, group, strata);
    const ofUnits = size === undefined ? deal(units, count, !!group) : draw(units, size);
    if (folds === 1 && size === undefined) avoidSliver(units, ofUnits);
    if (folds === 1) keepEveryClass(units, ofUnits);
    foldOf = units.ofRow.map((unit) => ofUnits[unit]);
  }
  const used = [...new Set(foldOf)].filter((fold) => fold < folds).sort((a, b) => a - b);
  if (used.length === 0) throw cannotSplit("every row has a class of its own");
  return used.map((fold) => partition(rows, (row) => foldOf[row] === fold));
}

/** What goes whole to one side: a group, or a row without one. They are numbered in a random order. */
interface Units {
  readonly ofRow: Int32Array;
  readonly sizes: Int32Array;
  /** The class of each one's first row. */
  readonly classes: Int32Array;
}

function unitsOf(order: Int32Array, group?: Int32Array, strata?: ArrayLike<number>): Units {
  const [ofRow, sizes, classes] = [0, 0, 0].map(() => new Int32Array(order.length));
  const ofGroup = new Map<number, number>();
  let count = 0;
  for (const row of order) {
    const code = group?.[row] ?? -1;
    const unit = ofGroup.get(code) ?? count++;
    if (code >= 0) ofGroup.set(code, unit);
    if (sizes[unit]++ === 0) classes[unit] = strata?.[row] ?? 0;
    ofRow[row] = unit;
  }
  if (count < 2) throw cannotSplit("every row is in the same group");
  return { ofRow, sizes: sizes.subarray(0, count), classes: classes.subarray(0, count) };
}

/** Each unit's fold. Rows are dealt in turn, class by class. Groups go largest first, each to the fold that needs it most. */
function deal({ sizes, classes }: Units, folds: number, grouped: boolean): Int32Array {
  const count = Math.min(folds, sizes.length);
  const ranks = new Map([...new Set(classes)].map((label, rank) => [label, rank]));
  const rankOf = classes.map((label) => ranks.get(label) ?? 0);
  const queue = sizes
    .map((_, unit) => unit)
    .sort((a, b) => rankOf[a] - rankOf[b] || sizes[b] - sizes[a] || a - b);
  const foldOf = new Int32Array(sizes.length);
  const [loads, ofClass] = [0, 0].map(() => new Int32Array(count));
  queue.forEach((unit, turn) => {
    if (classes[unit] !== classes[queue[turn - 1]]) ofClass.fill(0);
    let fold = grouped ? count - 1 : turn % count;
    for (let other = fold - 1; grouped && other >= 0; other--) {
      if ((ofClass[other] - ofClass[fold] || loads[other] - loads[fold]) < 0) fold = other;
    }
    foldOf[unit] = fold;
    loads[fold] += sizes[unit];
    ofClass[fold] += sizes[unit];
  });
  return foldOf;
}

/** Fold 0 takes units until it has `size` rows, passing over the first of each class. */
function draw({ sizes, classes }: Units, size: number): Int32Array {
  const seen = new Set<number>();
  let held = 0;
  return sizes.map((own, unit) => {
    const taken = seen.has(classes[unit]) && held < size;
    seen.add(classes[unit]);
    if (taken) held += own;
    return taken ? 0 : 1;
  });
}

/** Of a few uneven groups, fold 0 may get a handful of rows. Under a tenth, it swaps with the fold nearest to a fifth. */
function avoidSliver({ sizes, ofRow }: Units, foldOf: Int32Array): void {
  const loads: number[] = [];
  for (const [unit, fold] of foldOf.entries()) loads[fold] = (loads[fold] ?? 0) + sizes[unit];
  if (loads[0] >= ofRow.length / 10) return;
  const misses = loads.map((load) => Math.abs(load - ofRow.length / 5));
  const nearest = misses.indexOf(Math.min(...misses));
  foldOf.set(foldOf.map((fold) => (fold === nearest ? 0 : fold || nearest)));
}

/** With a single fold, a class that was held out whole would never be learnt. */
function keepEveryClass({ classes }: Units, foldOf: Int32Array): void {
  const learnt = new Set(classes.filter((_, unit) => foldOf[unit] > 0));
  for (const [unit, label] of classes.entries()) if (!learnt.has(label)) foldOf[unit] = 1;
}

function splitInTime(time: Float64Array, group: Int32Array | undefined): Fold {
  const blank = time.findIndex(Number.isNaN);
  if (blank >= 0) {
    throw new DataError(`The time column is blank in row ${blank + 1}. Fill it in, or remove the row.`, {
      code: "blank_time",
      row: blank + 1,
    });
  }
  const starts = new Map<number, number>();
  group?.forEach((code, row) => {
    if (code >= 0) starts.set(code, Math.min(starts.get(code) ?? Infinity, time[row]));
  });
  const times = group ? time.map((own, row) => starts.get(group[row]) ?? own) : time;
  const sorted = times.slice().sort();
  const wanted = 0.8 * sorted.length;
  let cut = Infinity;
  for (let i = 1; i < sorted.length; i++) {
    if (sorted[i] > sorted[i - 1] && Math.abs(i - wanted) < Math.abs(cut - wanted)) cut = i;
  }
  if (cut === Infinity)
    throw cannotSplit(group ? "every group begins at the same time" : "every row has the same time");
  return partition(times.length, (row) => times[row] >= sorted[cut]);
}

function partition(rows: number, isHeldOut: (row: number) => boolean): Fold {
  const all = new Int32Array(rows).map((_, row) => row);
  return { train: all.filter((row) => !isHeldOut(row)), validation: all.filter(isHeldOut) };
}

function cannotSplit(cause: string): DataError {
  return new DataError(
    `No rows can be held out, because ${cause}. Add rows, or give validation rows of your own.`,
    {
      code: "cannot_split",
    },
  );
}
