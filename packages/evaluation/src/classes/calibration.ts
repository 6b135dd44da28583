/** Probabilities and sets that held-out rows bear out. */
import * as z from "zod/mini";
import type { PerRow } from "../metrics.js";
import { thresholdsAhead } from "./ahead.js";
import { type ClassRows, usableRows } from "./rows.js";
import { type ClassScaling, fitScaling, IDENTITY, scaledProbabilities } from "./scaling.js";
import { fitSets, MISS_RATES, type SetCalibration } from "./sets.js";

/** What is learnt from the held-out rows. It is JSON, with about 30 numbers for each class. */
export interface ClassCalibration extends ClassScaling, SetCalibration {
  /** How many rows there were. */
  readonly rows: number;
}

/** Checks a stored calibration of this many classes. */
export function classCalibrationSchema(classes: number): z.ZodMiniType<ClassCalibration> {
  const count = z.number().check(z.minimum(0));
  const logit = z.number().check(z.minimum(-1e6), z.maximum(1e6));
  const forEachClass = <T>(item: z.ZodMiniType<T>): z.ZodMiniType<T[]> =>
    z.array(item).check(z.length(classes));
  const rises = (values: number[]): boolean => values.every((value, i) => i === 0 || value >= values[i - 1]);
  return z.strictObject({
    rows: count,
    factors: z.array(logit.check(z.minimum(0))).check(z.length(IDENTITY.length)),
    biases: forEachClass(logit),
    counts: forEachClass(count),
    thresholds: forEachClass(z.array(logit).check(z.length(MISS_RATES.length), z.refine(rises))),
  });
}

/**
 * Learns a calibration from probabilities, [rows, classes], for rows that the model did not learn from. A row with
 * no weight or a target of −1 is left out. With `literal` only the sets are learnt. If the rows were predicted ahead in
 * time, `periods` says how many each period has, in their order.
 */
export function calibrateClasses(
  probabilities: Float64Array,
  targets: PerRow,
  classes: number,
  weights?: PerRow,
  literal = false,
  periods: readonly number[] = [],
): ClassCalibration {
  const rows = usableRows(probabilities, targets, classes, weights);
  const scaling = literal
    ? { factors: IDENTITY, biases: new Array<number>(classes).fill(0) }
    : fitScaling(rows);
  const scaled = (own: ClassRows): ClassRows => ({
    ...own,
    probabilities: scaledProbabilities(scaling, own.probabilities),
  });
  const calibration = { rows: rows.targets.length, ...scaling, ...fitSets(scaled(rows)) };
  if (periods.length < 2) return calibration;
  const each = periods.map((count, i) => {
    const start = periods.slice(0, i).reduce((a, b) => a + b, 0);
    const within = Float64Array.from(targets, (target, row) =>
      row >= start && row < start + count ? target : -1,
    );
    return scaled(usableRows(probabilities, within, classes, weights));
  });
  return { ...calibration, thresholds: thresholdsAhead(each) };
}

/** [rows, classes]. Each row depends on itself alone, sums to 1, and holds no 0 or 1, in float32 either. */
export function calibratedProbabilities(
  calibration: ClassCalibration,
  probabilities: Float64Array,
): Float64Array {
  return scaledProbabilities(calibration, probabilities);
}
