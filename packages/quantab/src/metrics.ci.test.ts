/** A fit under each metric, from the option to the stored model. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGenerator, mean } from "@quantab/core";
import { afterAll, expect, test } from "vitest";
import { quantab } from "./fixtures/command.js";
import { knownClasses } from "./fixtures/known-classes.js";
import { fit, loadModel, tune } from "./index.js";

const folder = mkdtempSync(join(tmpdir(), "quantab-metrics-"));
afterAll(() => rmSync(folder, { recursive: true }));

/** ln y is normal around 5 + x, with a variance of 1. */
function amounts(count, seed) {
  const generator = createGenerator(seed);
  return Array.from({ length: count }, () => generator.uniform(-1, 1)).map((x) => ({
    x,
    y: Math.exp(5 + x + generator.normal()),
  }));
}
const [train, unseen] = [amounts(1500, 0), amounts(500, 1)];
const COMMON = { target: "y", threads: 1 };
const NETWORK = {
  ...{ backbone: { name: "mlp", layers: 1, width: 16 }, objective: { name: "quantile", quantiles: 32 } },
  ...{ optimizer: { name: "adamw", lr: 0.01 }, training: { epochs: 12, batchSize: 64 } },
};
const KINDS = { network: NETWORK, trees: { backbone: { name: "trees", leaves: 2, lr: 0.2, patience: 20 } } };

// The mean lies e^½ above the median, and the best prediction under the MAPE e^1 below it.
test.each([
  ["mae", "network", 0],
  ["mae", "trees", 0],
  ["mape", "network", -1],
  ["mape", "trees", -1],
  ["rmsle", "network", 0],
  ["poisson", "network", 0.5],
  ["tweedie", "trees", 0.5],
])("under %s, the %s aim at e^%d times the median, and the interval covers", async (metric, kind, above) => {
  const model = loadModel((await fit(train, { ...COMMON, ...KINDS[kind], metric })).toBytes());
  const logs = model.predict(unseen).map((prediction, row) => Math.log(prediction) - 5 - unseen[row].x);
  expect(Math.abs(mean(logs) - above)).toBeLessThan(0.2);
  const { scores } = await model.evaluate(unseen);
  expect([model.metric, scores[metric] > 0]).toEqual([metric, true]);
  expect(Math.abs(scores.coverage90 - 0.9)).toBeLessThan(0.05);
  expect((await model.explain(unseen)).error).toBeCloseTo(scores[metric], 8);
});

test("a preset under mae adds trees of the median, and its summary is in that metric", async () => {
  const model = await fit(train.slice(0, 300), {
    ...COMMON,
    preset: "fast",
    validation: unseen,
    metric: "mae",
  });
  expect(model.summary.members.map(({ label }) => label).join()).toContain("trees of the median");
  // The stored weights are rounded after selection.
  expect(model.summary.validationError / (await model.evaluate(unseen)).scores.mae).toBeCloseTo(1, 2);
});

test("naming the default metric changes no byte", async () => {
  const bytes = async (metric?) => (await fit(unseen, { ...COMMON, backbone: "linear", metric })).toBytes();
  expect(await bytes("rmse")).toEqual(await bytes());
});

test("evaluate leaves out the rows at which the metric is undefined, and says so", async () => {
  const model = await fit(unseen, { ...COMMON, backbone: "linear", metric: "mape" });
  const rows = [2, 0, null].map((y) => ({ x: 0, y }));
  const { scores, groups, warnings } = await model.evaluate(rows, { by: "y" });
  expect(scores.mape).toBeCloseTo(Math.abs(model.predict(rows)[0] - 2) / 2, 10);
  expect(groups.map(({ mape }) => mape)).toEqual([null, scores.mape]);
  expect(warnings.map(({ code }) => code)).toContain("metric_undefined");
  await expect(model.evaluate(rows.slice(1))).rejects.toThrow(/"y" is zero.*None is left/);
});

const [known, later] = [knownClasses(1500, 0).rows, knownClasses(1500, 1).rows];
const twoOf = (rows) => rows.map((row) => ({ ...row, y: row.y === "rare" ? "fraud" : "honest" }));

test.each([
  ["f1", "two", twoOf],
  ["balanced-accuracy", "three", (rows) => rows],
])(
  "under %s, of %s classes, the rare one is found, with the same probabilities and sets",
  async (metric, _, posed) => {
    const options = { ...COMMON, backbone: "linear" };
    const plain = await fit(posed(known), options);
    const model = loadModel((await fit(posed(known), { ...options, metric })).toBytes());
    const rows = posed(later);
    expect([model.probabilities(rows), model.sets(rows, 0.9)]).toEqual([
      plain.probabilities(rows),
      plain.sets(rows, 0.9),
    ]);
    const recall = async (own) =>
      (await own.evaluate(rows)).byClass.toSorted((a, b) => a.rows - b.rows)[0].recall;
    expect(await recall(model)).toBeGreaterThan((await recall(plain)) + 0.15);
    const right = model.labels(rows).filter((label, row) => label === rows[row].y);
    expect((await model.evaluate(rows)).scores.accuracy).toBeCloseTo(right.length / rows.length, 12);
  },
);

test("the commands name the metric and the positive class", async () => {
  const [data, model, page] = ["data.json", "model", "page.html"].map((name) => join(folder, name));
  writeFileSync(data, JSON.stringify(twoOf(known.slice(0, 500))));
  const flags = ["--target", "y", "--backbone", "linear", "--threads", "1", "--out", model];
  const named = /Fitted for the metric f1: the positive class is "fraud"/;
  expect((await quantab("fit", data, ...flags, "--metric", "f1")).stdout).toMatch(named);
  expect((await quantab("inspect", model)).stdout).toMatch(named);
  expect((await quantab("evaluate", model, data)).stdout).toMatch(/^F1 +0/m);
  await quantab("report", model, "--out", page);
  expect(readFileSync(page, "utf8")).toContain("Fitted for the metric f1");
  expect((await quantab("fit", data, ...flags, "--metric", "f1", "--preset", "paper")).stderr).toMatch(
    /"paper".*"f1"/,
  );
});

test("tune minimises the metric, and a study keeps to one", async () => {
  const options = {
    ...COMMON,
    backbone: "linear",
    trials: 2,
    study: join(folder, "study"),
    validation: train,
  };
  const model = await tune(unseen, { ...options, metric: "mae" });
  const best = Math.min(...model.trials.map(({ score }) => score));
  expect(best).toBeCloseTo((await model.evaluate(train)).scores.mae, 6);
  await expect(tune(unseen, { ...options, metric: "mape" })).rejects.toThrow(/study|search/i);
  await expect(tune(unseen, { ...options, study: join(folder, "other"), metric: "f1" })).rejects.toThrow(
    /does not suit/,
  );
});
