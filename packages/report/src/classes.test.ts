import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { draw, even } from "../../evaluation/src/fixtures/classes.js";
import { classPredictions } from "./classes.js";
import { modelReport } from "./fixtures/reports.js";
import { type ClassPredictions, renderModel } from "./index.js";

function open(predictions: ClassPredictions) {
  const data = { ...modelReport().data, predictions, importances: [], effects: undefined };
  const page = renderModel({ title: "", description: [], data });
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
  const select = (selector: string) => [...parseHTML(page).document.querySelectorAll(selector)];
  const [confusion, scores] = select("tbody").map((body) =>
    Array.from(body.children, (row) => Array.from(row.children, (cell) => cell.textContent)),
  );
  const keys = select(`figure[aria-label="ROC"] .key span`).map((entry) => entry.textContent);
  return {
    select,
    confusion,
    scores,
    keys,
    charts: select("figure").map((each) => each.getAttribute("aria-label")),
  };
}

const probabilities = Float64Array.from([0.9, 0.8, 0.4, 0.3, 0.1].flatMap((p) => [p, 1 - p]));

test("two classes get the curves of the rarer one, the confusion table and their scores", () => {
  // By hand: "yes" is given to two rows, of which one is of it, and its other row is missed.
  const { charts, keys, confusion, scores } = open(
    classPredictions(["yes", "no"], probabilities, [0, 1, 0, 1, 1]),
  );
  expect(charts).toEqual(["Calibration", "ROC", "Precision and recall"]);
  expect(keys).toEqual(["yes"]);
  expect(confusion).toEqual([
    ["yes", "1", "1"],
    ["no", "1", "2"],
  ]);
  expect(scores).toEqual([
    ["yes", "2", "50.0%", "50.0%", "no (1)"],
    ["no", "3", "66.7%", "66.7%", "yes (1)"],
  ]);
});

test("rows of one class, no rows, or predictions with no curves, draw no curve", () => {
  const oneClass = classPredictions(["yes", "no"], probabilities, [1, 1, 1, 1, 1]);
  expect(open(oneClass).scores[0]).toEqual(["yes", "0", "0.0%", "–", "–"]);
  const none = classPredictions(["yes", "no"], new Float64Array(), []);
  for (const each of [oneClass, none, { ...oneClass, curves: undefined }]) {
    expect(open(each).charts).toEqual(["Calibration"]);
  }
});

test("of 100 classes the hardest is named and tabled, and each has its scores", () => {
  const { truth, targets } = draw({ shares: even(100), signal: 5 }, 1000, 0);
  const labels = even(100).map((_, label) => `c${label}`);
  const mistaken = targets.map((target) => (target === 98 ? 99 : target === 99 ? 98 : target));
  const { keys, confusion, scores, select } = open(classPredictions(labels, truth, mistaken));
  expect(keys.slice(0, 2).sort()).toEqual(["c98", "c99"]);
  expect(keys[3]).toBe("27 of the 97 others");
  expect(select(`figure[aria-label="Precision and recall"] path`)).toHaveLength(30);
  expect([confusion.length, confusion[14][0], scores.length]).toEqual([15, "c99", 100]);
  // A row of the cut table still sums to its class's rows.
  const rows = confusion[14].slice(1).reduce((total, count) => total + Number(count), 0);
  expect(rows).toBe(mistaken.filter((target) => target === 99).length);
});
