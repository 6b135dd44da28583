/** What a model stores once recent rows have shown how far it is off. */
import { calibrate } from "../calibration.js";
import { calibrateClasses, calibratedProbabilities } from "../classes/calibration.js";
import { aimedEstimate } from "./aim.js";
import { aimAtF1 } from "./aiming-classes.js";
import { fitAim } from "./aiming-numbers.js";
import { frequencies } from "./classification.js";
import type { Calibrations, HeldOut, ServedTask } from "./task.js";

/**
 * `recent` has the members' own blend, so that nothing piles up from one recalibration to the next.
 *
 * If the rows are in the order of time, `periods` says how many each has. The next period is then covered too rarely
 * under no allowance for drift, and too often under a fit's, which also pays for the bias. So this goes halfway.
 */
export function recalibrated(
  task: ServedTask,
  stored: Calibrations,
  recent: HeldOut,
  periods?: readonly number[],
): Calibrations {
  const { estimate, targets } = recent;
  if (task.classes) {
    const width = task.classes.length;
    const [now, ahead] = [undefined, periods].map((own) =>
      calibrateClasses(estimate.values, targets, width, undefined, false, own),
    );
    const thresholds = now.thresholds.map((own, label) => halfway(own, ahead.thresholds[label]));
    const classCalibration = { ...now, thresholds };
    if (stored.metric === "f1") {
      const values = calibratedProbabilities(classCalibration, estimate.values);
      return { classCalibration, aim: aimAtF1(values, targets, undefined, stored.aim?.positive) };
    }
    if (!stored.aim || stored.metric !== "balanced-accuracy") return { classCalibration };
    // That aim undoes the classes' frequencies, which the probabilities now take from these rows.
    const factors = Array.from(frequencies(recent, width), (share) => 1 / share);
    return { classCalibration, aim: { ...stored.aim, factors } };
  }
  const nonNegative = !!stored.calibration?.nonNegative && targets.every((target) => target >= 0);
  const floor = nonNegative ? (stored.aim?.floor ?? 0) : undefined;
  const aim = fitAim({ factors: [1], offsets: [0], ...stored.aim, floor }, recent, task.error);
  const offCentre = stored.metric === "mape" && !periods;
  const [now, ahead] = [undefined, periods].map((own) =>
    calibrate(aimedEstimate(estimate, aim), targets, nonNegative, own, offCentre),
  );
  return { aim, calibration: { ...now, scores: halfway(now.scores, ahead.scores) } };
}

function halfway(from: readonly number[], to: readonly number[]): number[] {
  return from.map((value, i) => (value + to[i]) / 2);
}
