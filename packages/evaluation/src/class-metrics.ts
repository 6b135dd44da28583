/** Scores of class probabilities, [rows, classes], against class positions. */
import { countBelow, mean } from "@quantab/core";
import type { PerRow } from "./metrics.js";

/** The position of each row's likeliest class; the first, at a tie. */
export function likeliest(probabilities: Float64Array, classes: number): number[] {
  return Array.from({ length: probabilities.length / classes }, (_, row) => {
    const first = row * classes;
    let best = 0;
    for (let label = 1; label < classes; label++) {
      if (probabilities[first + label] > probabilities[first + best]) best = label;
    }
    return best;
  });
}

/** The share of rows whose likeliest class is the right one. */
export function accuracy(probabilities: Float64Array, targets: PerRow): number {
  const chosen = likeliest(probabilities, probabilities.length / targets.length);
  return mean(chosen.map((choice, row) => Number(choice === targets[row])));
}

/** The mean of −ln p(right class), with p floored at 1e-15. A target of −1 is a class that has p = 0. */
export function logLoss(probabilities: Float64Array, targets: PerRow): number {
  const classes = probabilities.length / targets.length;
  const right = Array.from(targets, (target, row) =>
    target < 0 ? 0 : probabilities[row * classes + target],
  );
  return mean(right.map((p) => -Math.log(Math.max(p, 1e-15))));
}

/** The area under the ROC curve, averaged over each class against the rest. Null if only one class occurs. */
export function auc(probabilities: Float64Array, targets: PerRow): number | null {
  const classes = probabilities.length / targets.length;
  const areas: number[] = [];
  for (let label = 0; label < classes; label++) {
    const { own, others } = sidesOf(probabilities, targets, label);
    if (others.length === 0 || own.length === 0) continue;
    // Those below, less those above, makes a tie count half.
    const falling = others.map((p) => -p).reverse();
    const leads = own.map((p) => countBelow(others, p) - countBelow(falling, -p));
    areas.push(0.5 + mean(leads) / (2 * others.length));
  }
  return areas.length > 0 ? mean(areas) : null;
}

/**
 * The mean over rows of Σ (p − y)², where y is 1 for the right class and 0 for the others. With two classes it is
 * halved, as in scikit-learn. A target of −1 is a class that has p = 0.
 */
export function brier(probabilities: Float64Array, targets: PerRow, weights?: PerRow): number {
  const classes = probabilities.length / targets.length;
  let total = 0;
  for (let row = 0; row < targets.length; row++) {
    const weight = weights ? weights[row] : 1;
    if (targets[row] < 0) total += weight;
    for (let label = 0; label < classes; label++) {
      total += weight * (probabilities[row * classes + label] - Number(label === targets[row])) ** 2;
    }
  }
  return total / targets.length / (weights ? mean(weights) : 1) / (classes === 2 ? 2 : 1);
}

/**
 * The expected calibration error: the gap between the likeliest class's probability and how often it is right,
 * in ten bins of equal width, averaged over rows. A target of −1 counts as wrong.
 */
export function calibrationError(probabilities: Float64Array, targets: PerRow): number {
  const bins = reliabilityCurve(probabilities, targets);
  return bins.reduce((sum, bin) => sum + bin.rows * Math.abs(bin.claimed - bin.observed), 0) / targets.length;
}

/** The number of rows of each actual class, by their likeliest class. Rows with a target of −1 are left out. */
export function confusion(probabilities: Float64Array, targets: PerRow): number[][] {
  const classes = probabilities.length / targets.length;
  const counts = Array.from({ length: classes }, () => new Array<number>(classes).fill(0));
  for (const [row, given] of likeliest(probabilities, classes).entries()) {
    if (targets[row] >= 0) counts[targets[row]][given]++;
  }
  return counts;
}

/** How well one class is told from the rest. */
export interface ClassTally {
  /** How many rows are of the class. */
  readonly rows: number;
  /** Of the rows that were given the class, the share that are of it. Null if there are none. */
  readonly precision: number | null;
  /** Of the rows that are of the class, the share that were given it. Null if there are none. */
  readonly recall: number | null;
}

/** For each class of a {@link confusion} table. */
export function precisionAndRecall(counts: readonly (readonly number[])[]): ClassTally[] {
  return counts.map((actual, label) => {
    const rows = actual.reduce((sum, count) => sum + count, 0);
    const given = counts.reduce((sum, other) => sum + other[label], 0);
    const right = actual[label];
    return { rows, precision: given > 0 ? right / given : null, recall: rows > 0 ? right / rows : null };
  });
}

/** Rows in which the likeliest class has about the same probability. */
export interface ReliabilityBin {
  /** The mean of that probability. */
  readonly claimed: number;
  /** The share of the rows in which that class is right. */
  readonly observed: number;
  /** How many rows there are. */
  readonly rows: number;
}

const BIN_EDGES = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9];

/** Those of the bins (0, 0.1], …, (0.9, 1] that hold rows. */
export function reliabilityCurve(probabilities: Float64Array, targets: PerRow): ReliabilityBin[] {
  const classes = probabilities.length / targets.length;
  const bins = Array.from({ length: BIN_EDGES.length + 1 }, () => ({ claims: 0, right: 0, rows: 0 }));
  for (const [row, given] of likeliest(probabilities, classes).entries()) {
    const claim = probabilities[row * classes + given];
    const bin = bins[countBelow(BIN_EDGES, claim)];
    bin.claims += claim;
    bin.right += Number(given === targets[row]);
    bin.rows++;
  }
  return bins
    .filter(({ rows }) => rows > 0)
    .map(({ claims, right, rows }) => ({ claimed: claims / rows, observed: right / rows, rows }));
}

/** What comes of giving a class to every row in which its probability reaches some threshold. */
export interface OperatingPoint {
  /** The share of the class's rows that are given it. */
  readonly recall: number;
  /** The share of the other rows that are given it. */
  readonly falsePositiveRate: number;
  /** Of the rows that are given it, the share that are of it. */
  readonly precision: number;
}

/** A curve keeps the two points around each of these steps along either axis of the ROC curve. */
const CURVE_STEPS = 32;

/**
 * The ROC and precision-recall curves of one class against the rest, as the threshold falls, thinned to at most
 * 130 points. Empty if no row, or every row, is of the class.
 */
export function operatingCurve(
  probabilities: Float64Array,
  targets: PerRow,
  label: number,
): OperatingPoint[] {
  const { own, others } = sidesOf(probabilities, targets, label);
  if (own.length === 0 || others.length === 0) return [];
  const points: OperatingPoint[] = [];
  let [right, wrong, lastStep, pointsInStep] = [0, 0, -1, 0];
  const next = (side: Float64Array, taken: number): number =>
    taken < side.length ? side[side.length - 1 - taken] : -1;
  while (right < own.length || wrong < others.length) {
    const threshold = Math.max(next(own, right), next(others, wrong));
    while (right < own.length && !(next(own, right) < threshold)) right++;
    while (wrong < others.length && !(next(others, wrong) < threshold)) wrong++;
    const [recall, falsePositiveRate] = [right / own.length, wrong / others.length];
    const step = Math.floor(CURVE_STEPS * recall) + Math.floor(CURVE_STEPS * falsePositiveRate);
    pointsInStep = step === lastStep ? pointsInStep + 1 : 1;
    lastStep = step;
    if (pointsInStep > 2) points.pop();
    points.push({ recall, falsePositiveRate, precision: right / (right + wrong) });
  }
  return points;
}

/** One class's probabilities in its own rows and in the others, both rising. */
function sidesOf(
  probabilities: Float64Array,
  targets: PerRow,
  label: number,
): { own: Float64Array; others: Float64Array } {
  const classes = probabilities.length / targets.length;
  const column = new Float64Array(targets.length);
  let [front, back] = [0, targets.length];
  for (let row = 0; row < targets.length; row++) {
    column[targets[row] === label ? front++ : --back] = probabilities[row * classes + label];
  }
  return { own: column.subarray(0, front).sort(), others: column.subarray(front).sort() };
}
