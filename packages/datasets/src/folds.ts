/** Splits rows for validation, without leaking across groups or time. */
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
export function makeFolds({ rows, folds, generator, time, group }: FoldOptions): Fold[] {
  if (!Number.isInteger(folds) || folds < 1) {
    throw new UsageError(`The number of folds must be a whole number from 1 up, not ${folds}.`, {
      code: "bad_option",
    });
  }
  if (rows < 2) throw cannotSplit(`there ${rows === 1 ? "is only 1 row" : "are no rows"}`);
  if (time) return [splitInTime(time, group)];
  const count = folds === 1 ? 5 : folds;
  const foldOf = group
    ? assignGroups(group, count, generator)
    : generator.permutation(rows).map((i) => i % count);
  const made = Math.min(folds, foldOf.reduce((last, fold) => Math.max(last, fold), 0) + 1);
  return Array.from({ length: made }, (_, fold) => partition(rows, (row) => foldOf[row] === fold));
}

/** Each row's fold. The largest groups go first, each to the fold that has the fewest rows. */
function assignGroups(group: Int32Array, count: number, generator: Generator): Int32Array {
  const keys = group.map((code, row) => (code < 0 ? -1 - row : code));
  const sizes = new Map<number, number>();
  for (const row of generator.permutation(keys.length)) sizes.set(keys[row], (sizes.get(keys[row]) ?? 0) + 1);
  if (sizes.size < 2) throw cannotSplit("every row is in the same group");
  const loads = new Array<number>(Math.min(count, sizes.size)).fill(0);
  const foldOfGroup = new Map<number, number>();
  for (const [key, size] of [...sizes].sort((a, b) => b[1] - a[1])) {
    const lightest = loads.lastIndexOf(Math.min(...loads));
    loads[lightest] += size;
    foldOfGroup.set(key, lightest);
  }
  return keys.map((key) => foldOfGroup.get(key) ?? 0);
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
