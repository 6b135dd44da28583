import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { draw } from "./fixtures/classes.js";
import { accuracy, auc, brier, calibrationError, logLoss } from "./index.js";
import { confusion, operatingCurve, precisionAndRecall, reliabilityCurve } from "./internal.js";

// Written by tools/oracles/classes.py.
const cases = JSON.parse(readFileSync(new URL("fixtures/scikit-learn.json", import.meta.url), "utf8"));
const near = (values: (number | null)[]) => values.map((value) => value && expect.closeTo(value, 12));

describe.each([
  ["two", cases[0]],
  ["five", cases[1]],
])("with %s classes and many ties", (_, { counts, targets, ...expected }) => {
  const probabilities = Float64Array.from(
    counts.flatMap((row: number[]) => row.map((count) => count / row.reduce((a, b) => a + b))),
  );

  test.each(Object.entries({ accuracy, logLoss, auc, brier, calibrationError }))(
    "%s is scikit-learn's",
    (name, metric) => expect(metric(probabilities, targets)).toBeCloseTo(expected[name], 12),
  );

  test("the confusion table, precision and recall are scikit-learn's", () => {
    expect(confusion(probabilities, targets)).toEqual(expected.confusion);
    const scores = precisionAndRecall(expected.confusion);
    expect(scores.map(({ precision }) => precision)).toEqual(near(expected.precision));
    expect(scores.map(({ recall }) => recall)).toEqual(near(expected.recall));
  });

  test("the reliability curve is scikit-learn's", () => {
    expect(reliabilityCurve(probabilities, targets).map(Object.values)).toEqual(
      expected.reliability.map(near),
    );
  });

  test("the ROC and precision-recall curves keep points of scikit-learn's, near to all of them", () => {
    const points = operatingCurve(probabilities, targets, 1).map(Object.values);
    for (const point of points) expect(expected.curve).toContainEqual(near(point));
    for (const [recall, rate] of expected.curve) {
      const gaps = points.map((point) => Math.max(Math.abs(point[0] - recall), Math.abs(point[1] - rate)));
      expect(Math.min(...gaps)).toBeLessThan(1 / 32);
    }
    expect(points.at(-1)).toEqual(near(expected.curve.at(-1)));
  });
});

test("a curve does not grow with the rows, and a class with no rows has none", () => {
  const { truth, targets } = draw({ shares: [9, 1, 0], signal: 1 }, 3000, 0);
  expect(operatingCurve(truth, targets, 1).length).toBeLessThanOrEqual(130);
  expect(operatingCurve(truth, targets, 2)).toEqual([]);
});

test("a label that the model does not know is a miss, and has no row in the confusion table", () => {
  // By hand: the first row's squares are 0.04 + 0.04, and the second's 0.64 + 0.04 + 1.
  const [probabilities, targets] = [Float64Array.of(0.8, 0.2, 0.8, 0.2), [0, -1]];
  expect(brier(probabilities, targets)).toBeCloseTo((0.08 + 1.68) / 4, 12);
  expect(calibrationError(probabilities, targets)).toBeCloseTo(0.8 - 0.5, 12);
  expect(precisionAndRecall(confusion(probabilities, targets))).toEqual([
    { rows: 1, precision: 1, recall: 1 },
    { rows: 0, precision: null, recall: null },
  ]);
});
