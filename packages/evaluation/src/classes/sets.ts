/**
 * Class-conditional conformal sets (Sadinle, Lei and Wasserman, 2019). A class is in a row's set if its probability
 * reaches that class's own threshold, which the chosen share of its held-out rows reach. So a rare class is covered
 * as often as a common one.
 *
 * A threshold from a few rows is mostly chance, and each one that falls too low puts its class into most sets. So
 * classes borrow from each other, on a common scale. A probability's *rank* is the share of its class's probability,
 * summed over all rows, that lies in rows with less. In a calibrated model, the ranks of every class's own rows are
 * uniform. Each class's ranks are mixed with a few rows' worth of everyone's, and a class with no rows has only those.
 */
import { countBelow, listNames, type Warning } from "@quantab/core";
import { type ClassRows, effectiveWeights } from "./rows.js";
import { DOUBT } from "./scaling.js";

/** What sets are made from. */
export interface SetCalibration {
  /** How many held-out rows each class had. */
  readonly counts: readonly number[];
  /** For each class, the log-odds that it needs to be in a set, at each of a fixed list of levels. */
  readonly thresholds: readonly (readonly number[])[];
}

/** The values of 1 − level at which thresholds are kept. Stored models depend on them. */
export const MISS_RATES = [
  0, 0.001, 0.002, 0.005, 0.01, 0.02, 0.03, 0.04, 0.05, 0.075, 0.1, 0.125, 0.15, 0.2, 0.25, 0.3, 0.35, 0.4,
  0.5, 0.6, 0.7, 0.8, 0.9, 1,
];

/** Log-odds below those of any calibrated probability. */
const LOWEST = -30;
/** The rows that a class borrows. The more classes there are, the more their chance errors add to a set. */
const BORROWED = { forEachClass: 0.5, most: 40 };
/** A class with fewer rows than these cannot vouch for even a 90% set. */
const SCARCE_ROWS = 9;

/** A rising broken line. */
interface Line {
  readonly xs: ArrayLike<number>;
  readonly ys: ArrayLike<number>;
}

const logOdds = (probability: number): number => Math.log(probability / (1 - probability));

/** A class's threshold at any miss rate. */
export const thresholdAt = (ys: readonly number[], rate: number): number =>
  along({ xs: MISS_RATES, ys }, rate);

/** The thresholds for calibrated probabilities. */
export function fitSets(rows: ClassRows): SetCalibration {
  const { classes, probabilities, targets, weights } = rows;
  const own = Array.from({ length: classes }, (): number[] => []);
  for (const [row, target] of targets.entries()) own[target].push(row);
  const scales = own.map((_, label) => rankScale(columnsOf(rows, [label])));
  const ranks = targets.map((target, row) =>
    along(scales[target], logOdds(probabilities[row * classes + target])),
  );
  const everyone = distributionOf(ranks, weights);
  const borrowed = Math.min(BORROWED.forEachClass * classes, BORROWED.most);
  const scarce = [...own.keys()].filter((label) => own[label].length < SCARCE_ROWS);
  const floors = scarceFloors(rows, scarce);

  const thresholds = own.map((members, label) => {
    const alone = distributionOf(
      members.map((row) => ranks[row]),
      members.map((row) => weights[row]),
    );
    const trust = (alone.rows + 1) / (alone.rows + 1 + borrowed);
    const missed = (rank: number): number => trust * along(alone, rank) + (1 - trust) * along(everyone, rank);
    return MISS_RATES.map((rate, i) => {
      const threshold = along({ xs: scales[label].ys, ys: scales[label].xs }, solve(missed, rate));
      // Rounded down, so that rows which tie with the threshold stay in.
      return Math.floor(1e4 * Math.max(threshold, members.length < SCARCE_ROWS ? floors[i] : LOWEST)) / 1e4;
    });
  });
  return { counts: own.map((members) => members.length), thresholds };
}

/**
 * For each row of calibrated probabilities, the positions of the classes in its set, likeliest first. A set holds
 * those of every lower level. Where no class reaches its threshold, it holds the one that is first to do so as the
 * level rises. That is mostly the likeliest class; always taking that one would break the nesting.
 */
export function conformalSets(
  { thresholds }: SetCalibration,
  probabilities: Float64Array,
  level: number,
): number[][] {
  const classes = thresholds.length;
  const needed = thresholds.map((ys) => 1 / (1 + Math.exp(-thresholdAt(ys, 1 - level))));
  return Array.from({ length: probabilities.length / classes }, (_, row) => {
    const shares = probabilities.subarray(row * classes, (row + 1) * classes);
    const set: number[] = [];
    for (let label = 0; label < classes; label++) if (shares[label] >= needed[label]) set.push(label);
    if (set.length > 0) return set.sort((a, b) => shares[b] - shares[a]);
    const entries = thresholds.map((xs, label) => along({ xs, ys: MISS_RATES }, logOdds(shares[label])));
    return [entries.reduce((first, rate, label) => (rate > entries[first] ? label : first), 0)];
  });
}

/** One warning that names the classes with too few held-out rows to vouch for the level, if any can be left out. */
export function unsupportedSets(
  { counts, thresholds }: SetCalibration,
  level: number,
  labels: readonly string[],
): Warning[] {
  const needed = Math.ceil(level / (1 - level) - 1e-6);
  const inEverySet = (label: number): boolean =>
    thresholdAt(thresholds[label], 1 - level) <= logOdds(DOUBT / counts.length);
  const classes = labels.filter((_, label) => counts[label] < needed && !inEverySet(label));
  if (classes.length === 0) return [];
  const message =
    `Sets at ${level} need ${needed} held-out ${needed === 1 ? "row" : "rows"} of each class, and there were fewer ` +
    `of ${listNames(classes, 5)}. Rows of ${classes.length === 1 ? "that class" : "those classes"} may be covered less often.`;
  return [{ code: "few_calibration_rows", message, details: { classes } }];
}

/** The probabilities of some classes in all rows, rising. */
function columnsOf({ classes, probabilities, targets }: ClassRows, labels: readonly number[]): Float64Array {
  const values = new Float64Array(labels.length * targets.length);
  for (const [place, label] of labels.entries()) {
    for (let row = 0; row < targets.length; row++) {
      values[place * targets.length + row] = probabilities[row * classes + label];
    }
  }
  return values.sort();
}

/** From a class's log-odds to their rank, given its probabilities in all rows, rising. */
function rankScale(sorted: Float64Array): Line {
  const total = sorted.reduce((sum, probability) => sum + probability, 0);
  const xs = new Float64Array(sorted.length + 1).fill(LOWEST);
  const ys = new Float64Array(sorted.length + 1);
  for (let i = 0; i < sorted.length; i++) {
    xs[i + 1] = logOdds(sorted[i]);
    ys[i + 1] = ys[i] + sorted[i] / total;
  }
  return { xs, ys };
}

/** The chance that a new rank lies below a given one: k / (n + 1) at the k-th of n. */
function distributionOf(ranks: readonly number[], weights: readonly number[]): Line & { rows: number } {
  const effective = effectiveWeights(weights);
  const rows = effective.reduce((sum, weight) => sum + weight, 0);
  const order = [...ranks.keys()].sort((a, b) => ranks[a] - ranks[b]);
  const ys = [0];
  for (const [place, row] of order.entries()) ys.push(ys[place] + effective[row] / (rows + 1));
  return { rows, xs: [0, ...order.map((row) => Math.min(ranks[row], 1)), 1], ys: [...ys, 1] };
}

/**
 * A class that the model has hardly seen is covered only by being in almost every set, and a table may have dozens.
 * So at each miss rate the scarce classes share a floor. Beyond what a single threshold for all classes would give
 * them, they may add as many labels as that threshold's sets hold, and at least one to the mean set. So one scarce
 * class alone is never held back.
 */
function scarceFloors(rows: ClassRows, scarce: readonly number[]): number[] {
  const { classes, probabilities, targets } = rows;
  if (scarce.length < 2) return MISS_RATES.map(() => LOWEST);
  const [sorted, all] = [columnsOf(rows, scarce), probabilities.toSorted()];
  const right = Float64Array.from(targets, (target, row) => probabilities[row * classes + target]).sort();
  return MISS_RATES.map((rate) => {
    const single = right[Math.min(Math.floor(rate * (right.length + 1)), right.length) - 1] ?? 0;
    const place = countBelow(sorted, single) - Math.max(all.length - countBelow(all, single), targets.length);
    return place > 0 ? logOdds(sorted[place]) : LOWEST;
  });
}

/** The line at x, level beyond its ends. Where it jumps, the foot of the jump. */
function along({ xs, ys }: Line, x: number): number {
  const k = countBelow(xs, x);
  if (k === 0 || k === xs.length) return ys[Math.max(k - 1, 0)];
  return ys[k - 1] + ((ys[k] - ys[k - 1]) * (x - xs[k - 1])) / (xs[k] - xs[k - 1]);
}

/** The greatest x in [0, 1] at which a rising function is below `value`, by bisection. */
function solve(rising: (x: number) => number, value: number): number {
  let x = 0;
  for (let step = 0.5; step > 1e-15; step /= 2) if (rising(x + step) < value) x += step;
  return x;
}
