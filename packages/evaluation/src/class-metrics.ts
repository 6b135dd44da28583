/** Scores of class probabilities, [rows, classes], against class positions. */
import { countBelow, mean } from "@quantab/core";
import type { PerRow } from "./metrics.js";

/** The position of each row's likeliest class; the first, at a tie. */
export function likeliest(probabilities: Float64Array, classes: number): number[] {
  return Array.from({ length: probabilities.length / classes }, (_, row) => {
    const shares = probabilities.subarray(row * classes, (row + 1) * classes);
    return shares.indexOf(Math.max(...shares));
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
    const sides: [number[], number[]] = [[], []];
    for (let row = 0; row < targets.length; row++) {
      sides[Number(targets[row] === label)].push(probabilities[row * classes + label]);
    }
    const [others, own] = sides;
    if (others.length === 0 || own.length === 0) continue;
    // Those below, less those above, makes a tie count half.
    const rising = Float64Array.from(others).sort();
    const falling = rising.map((p) => -p).reverse();
    const leads = own.map((p) => countBelow(rising, p) - countBelow(falling, -p));
    areas.push(0.5 + mean(leads) / (2 * others.length));
  }
  return areas.length > 0 ? mean(areas) : null;
}
