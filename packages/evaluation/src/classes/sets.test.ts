import { mean } from "@quantab/core";
import { expect, test } from "vitest";
import { draw, even, type World } from "../fixtures/classes.js";
import { calibrateClasses, calibratedProbabilities } from "./calibration.js";
import { conformalSets, unsupportedSets } from "./sets.js";

const RARE = { shares: [98, 2], signal: 1.5 };

/** That many rows of each class. */
const rowsOf = (counts: number[]) => counts.flatMap((count, label) => new Array<number>(count).fill(label));

function calibrationOf(world: World, rows: number | number[], seed = 0) {
  const { truth, targets } = draw(world, rows, seed);
  return calibrateClasses(truth, targets, world.shares.length);
}

/** The coverage and mean size of sets on unseen rows, on average over several calibrations. */
function measure(world: World, held: number | number[], unseen: number | number[], repeats = 1, level = 0.9) {
  const { truth, targets } = draw(world, unseen, "unseen");
  const sets = Array.from({ length: repeats }, (_, seed) => calibrationOf(world, held, seed)).flatMap(
    (calibration) => conformalSets(calibration, calibratedProbabilities(calibration, truth), level),
  );
  return {
    coverage: mean(sets.map((set, i) => Number(set.includes(targets[i % targets.length])))),
    size: mean(sets.map((set) => set.length)),
  };
}

test.each([0.83, 0.9, 0.97])(
  "a class of one row in fifty and the common one are each covered at %d",
  (level) => {
    for (const counts of [
      [1500, 0],
      [0, 1500],
    ]) {
      // From 30 rows, coverage has a deviation of 0.05, so many calibrations are averaged.
      const { coverage } = measure(RARE, 1500, rowsOf(counts), 16, level);
      expect(Math.abs(coverage - level)).toBeLessThan(0.04);
    }
  },
);

test.each([3, 0])("a rare class with %d held-out rows is not given up, nor put in every set", (count) => {
  // So few rows cannot vouch for the level, and the model warns of that.
  const held = rowsOf([147, count]);
  expect(measure(RARE, held, rowsOf([0, 500]), 20).coverage).toBeGreaterThan(0.8);
  expect(measure(RARE, held, 500, 20).size).toBeLessThan(1.3);
});

test("a rare class is covered even where the model wrongly claims to see it", () => {
  // The probabilities are drawn apart from the targets.
  const unseen = draw(RARE, 500, "unseen").truth;
  const covered = Array.from({ length: 30 }, (_, seed) => {
    const calibration = calibrateClasses(draw(RARE, 150, seed).truth, rowsOf([144, 6]), 2);
    const sets = conformalSets(calibration, calibratedProbabilities(calibration, unseen), 0.9);
    return mean(sets.map((set) => Number(set.includes(1))));
  });
  expect(mean(covered)).toBeGreaterThan(0.83);
});

test.each([3, 20])("100 classes with %d rows each, of which some are noise, give small sets", (count) => {
  // Alone, a class whose threshold fell on a noisy row would be in most sets.
  const world = { shares: even(100), signal: 4, noise: 0.05 };
  const { coverage, size } = measure(world, rowsOf(even(100).fill(count)), 1500);
  expect(coverage).toBeGreaterThan(0.87);
  expect(size).toBeLessThan(3);
});

test("dozens of classes that the model cannot tell apart do not fill every set", () => {
  const { coverage, size } = measure({ shares: [1000, 1000, ...even(40)], signal: 0.5 }, 500, 1000);
  expect(coverage).toBeGreaterThan(0.86);
  expect(size).toBeLessThan(5);
});

test("sets are never empty, grow with the level, and list the likeliest class first", () => {
  const world = { shares: [60, 30, 7, 2, 1], signal: 2 };
  const calibration = calibrationOf(world, 300);
  const rows = calibratedProbabilities(calibration, draw(world, 300, "unseen").truth);
  const levels = [1e-9, 0.2, 0.5, 0.77, 0.9, 0.95, 0.999, 1 - 1e-9];
  const sets = levels.map((level) => conformalSets(calibration, rows, level));
  for (const [i, each] of sets.entries()) {
    const sound = each.every(
      (set, row) =>
        set.length > 0 &&
        (sets[i - 1]?.[row] ?? []).every((label) => set.includes(label)) &&
        set.slice(1).every((label, k) => rows[5 * row + label] <= rows[5 * row + set[k]]),
    );
    expect(sound).toBe(true);
  }
  expect([sets[0], sets[7]].map((each) => each.flat().length)).toEqual([300, 1500]);
});

test("a model that says the same of every row has every class in its sets", () => {
  const given = Float64Array.from(even(100).flatMap(() => [0.8, 0.2]));
  const calibration = calibrateClasses(given, rowsOf([80, 20]), 2);
  expect(conformalSets(calibration, calibratedProbabilities(calibration, given.slice(0, 2)), 0.9)).toEqual([
    [0, 1],
  ]);
});

test("one warning names the classes with under level / (1 − level) rows, unless they are in every set", () => {
  const calibration = calibrationOf({ shares: even(3), signal: 2 }, rowsOf([100, 9, 8]));
  const warn = (level: number) => unsupportedSets(calibration, level, ["a", "b", "c"]);
  expect(warn(0.9)).toEqual([
    {
      code: "few_calibration_rows",
      message: expect.stringMatching(/need 9 .* "c"/),
      details: { classes: ["c"] },
    },
  ]);
  expect(warn(0.95).map(({ details }) => details?.classes)).toEqual([["b", "c"]]);
  expect([warn(0.8), warn(1 - 1e-9)]).toEqual([[], []]);
});

test("sets for later rows hold in the harder of two periods", () => {
  const [easy, hard] = [2.5, 1].map((signal) => ({ shares: [1, 1, 1], signal }));
  const parts = [draw(easy, 2000, 0), draw(hard, 2000, 1)];
  const truth = Float64Array.from(parts.flatMap((part) => [...part.truth]));
  const targets = parts.flatMap((part) => [...part.targets]);
  const later = draw(hard, 4000, "unseen");
  const coverage = (periods) => {
    const calibration = calibrateClasses(truth, targets, 3, undefined, false, periods);
    const sets = conformalSets(calibration, calibratedProbabilities(calibration, later.truth), 0.9);
    return mean(sets.map((set, row) => Number(set.includes(later.targets[row]))));
  };
  expect(coverage([])).toBeLessThan(0.87);
  expect(coverage([2000, 2000])).toBeGreaterThan(0.92);
  expect(coverage([2000, 2000])).toBeLessThan(0.97);
});
