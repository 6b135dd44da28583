import { createGenerator, mean } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { distort, draw, even, excessLoss, pick, type World } from "../fixtures/classes.js";
import { calibrateClasses, calibratedProbabilities, classCalibrationSchema } from "./calibration.js";

type Model = (truth: Float64Array, classes: number) => Float64Array;

const exact: Model = (truth) => truth;
const tooSure: Model = (truth, classes) => distort(truth, classes, (p) => p ** 1.6);
const smoothed: Model = (truth, classes) => truth.map((p) => 0.9 * p + 0.1 / classes);
const biased: Model = (truth, classes) => distort(truth, classes, (p, label) => p * (label % 2 ? 3 : 1));

const TWO = { shares: even(2), signal: 1 };
const RARE = { shares: [98, 2], signal: 1.5 };
const TEN = { shares: even(10), signal: 2.5 };

/** The log loss above that of the true probabilities, before calibration and on average after it. */
function excess(world: World, model: Model, rows: number, repeats: number) {
  const classes = world.shares.length;
  const { truth } = draw(world, 500, "unseen");
  const given = model(truth, classes);
  const after = Array.from({ length: repeats }, (_, seed) => {
    const held = draw(world, rows, seed);
    const calibration = calibrateClasses(model(held.truth, classes), held.targets, classes);
    return excessLoss(truth, calibratedProbabilities(calibration, given), classes);
  });
  return { before: excessLoss(truth, given, classes), after: mean(after) };
}

describe.each([
  ["two classes", TWO],
  ["a 2% class", RARE],
  ["ten classes", TEN],
])("with %s", (_, world) => {
  test.each([20, 200])("%d rows do a calibrated model little harm", (rows) => {
    // A temperature by maximum likelihood would cost 1 / (2 · rows): 0.025 and 0.0025.
    expect(excess(world, exact, rows, 12).after).toBeLessThan(rows === 20 ? 0.005 : 0.002);
  });

  test.each(Object.entries({ tooSure, smoothed, biased }))(
    "2,000 rows mend a model that is %s",
    (_, model) => {
      const { before, after } = excess(world, model, 2000, 1);
      expect(after).toBeLessThan(Math.max(before / 4, 0.002));
    },
  );
});

test("2,000 rows mend a model that was trained on the focal loss", () => {
  // Its minimiser p has truth ∝ p / ((1 − p)² − 2p(1 − p)·ln p), by its derivative, so p is drawn first.
  const { truth: given } = draw({ shares: even(10), signal: 1.8 }, 2000, 0);
  const truth = distort(given, 10, (p) => p / ((1 - p) ** 2 - 2 * p * (1 - p) * Math.log(p)));
  const generator = createGenerator("targets");
  const targets = Array.from({ length: 2000 }, (_, row) =>
    pick(truth.subarray(10 * row, 10 * row + 10), generator),
  );
  const mended = calibratedProbabilities(calibrateClasses(given, targets, 10), given);
  expect(excessLoss(truth, mended, 10)).toBeLessThan(excessLoss(truth, given, 10) / 10);
});

test.each([20, 2000])("%d separable rows leave about as much doubt as the rule of succession", (rows) => {
  const targets = Array.from({ length: rows }, (_, row) => row % 2);
  const given = Float64Array.from(targets.flatMap((target) => (target ? [0.1, 0.9] : [0.9, 0.1])));
  const [, doubt] = calibratedProbabilities(calibrateClasses(given, targets, 2), given);
  expect(doubt).toBeLessThan(Math.min(0.1, 5 / rows));
  expect(doubt).toBeGreaterThan(0.2 / rows);
});

test("a row counts by its weight, in any unit", () => {
  // A model that says ½ always, on rows of which the second class has 4/5 of the weight.
  const targets = Array.from({ length: 1000 }, (_, row) => row % 2);
  const given = new Float64Array(2000).fill(0.5);
  for (const unit of [1e-200, 1, 1e200]) {
    const weights = targets.map((target) => unit * (target ? 4 : 1));
    const [, second] = calibratedProbabilities(calibrateClasses(given, targets, 2, weights), given);
    expect(second).toBeCloseTo(0.8, 2);
  }
});

test("a row with no weight, or of an unknown label, is left out", () => {
  const { truth, targets } = draw(TWO, 50, 0);
  const weights = targets.map((_, row) => Number(row !== 48));
  expect(calibrateClasses(truth, targets.with(49, -1), 2, weights)).toEqual(
    calibrateClasses(truth.subarray(0, 96), targets.slice(0, 48), 2),
  );
});

test.each([
  ["no rows", [], []],
  ["one row", [0.2, 0.3, 0.5], [1]],
  ["rows that are sure and right", [1, 0, 0, 0, 1, 0], [0, 1]],
  ["rows that are sure and wrong", even(300).flatMap(() => [1, 0, 0]), even(300)],
])("%s give a calibration that can be stored, and probabilities inside (0, 1)", (_, given, targets) => {
  const calibration = calibrateClasses(Float64Array.from(given), targets, 3);
  const stored = classCalibrationSchema(3).parse(JSON.parse(JSON.stringify(calibration)));
  const rows = Float64Array.of(1, 0, 0, 0, 0.5, 0.5, 1e-300, 0, 1);
  const all = calibratedProbabilities(stored, rows);
  expect(all).toEqual(calibratedProbabilities(calibration, rows));
  expect(Float32Array.from(all).every((p) => p > 0 && p < 1)).toBe(true);
  expect(all[0] + all[1] + all[2]).toBeCloseTo(1, 12);
  expect(calibratedProbabilities(stored, rows.slice(3, 6))).toEqual(all.slice(3, 6));
});

test("the schema refuses another number of classes, an unknown key and impossible values", () => {
  const { truth, targets } = draw(TWO, 50, 0);
  const sound = calibrateClasses(truth, targets, 2);
  expect(classCalibrationSchema(3).safeParse(sound).success).toBe(false);
  for (const change of [
    { temperature: 1 },
    { factors: [-1, 0, 0] },
    { biases: [1e308, 0] },
    { thresholds: sound.thresholds.map((each) => each.toReversed()) },
    { thresholds: sound.thresholds.map((each) => each.slice(1)) },
  ]) {
    expect(classCalibrationSchema(2).safeParse({ ...sound, ...change }).success).toBe(false);
  }
});
