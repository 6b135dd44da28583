/** Every command on a table of classes. */
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { formatCsv } from "@quantab/datasets";
import { readStudy } from "@quantab/study/store";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { knownClasses } from "../fixtures/known-classes.js";
import { main } from "./main.js";

const folder = mkdtempSync(join(tmpdir(), "quantab-classes-"));
afterAll(() => rmSync(folder, { recursive: true }));
const [data, config, model, page] = ["data.csv", "config.json", "model", "page.html"].map((name) =>
  join(folder, name),
);
const LABELS = { high: "a|b", low: "=low", rare: "<rare>" };
const rows = knownClasses(600, 1).rows.map((row) => ({ ...row, y: LABELS[row.y] }));
const SMALL = { backbone: { name: "mlp", layers: 1, width: 16 }, training: { epochs: 8 } };

async function quantab(...args) {
  const [out, err] = [process.stdout, process.stderr].map((stream) =>
    vi
      .spyOn(stream, "write")
      .mockImplementation((...given) => given.find((part) => typeof part === "function")?.() ?? true),
  );
  const status = await main(args);
  const [stdout, stderr] = [out, err].map(({ mock }) => mock.calls.map(([text]) => text).join(""));
  vi.restoreAllMocks();
  expect(status, stderr).toBe(0);
  return stdout;
}

let fitted = "";
beforeAll(async () => {
  const quoted = rows.map((row) => Object.values(row).join(",")).join("\n");
  writeFileSync(data, `${formatCsv([Object.keys(rows[0])]).trim()}\n${quoted}\n`);
  writeFileSync(config, JSON.stringify(SMALL));
  fitted = await quantab("fit", data, "--target", "y", "--config", config, "--out", model);
});

test("fit prints the classes, and its error beside that of their frequencies", () => {
  expect(fitted).toContain('3 classes: "<rare>", "=low", "a|b"');
  expect(fitted).toMatch(/log loss.*\n.*this model +0\.\d+.*\n.*predicting the frequencies +0\.\d+/);
});

test("evaluate's figures follow from predict's lines", async () => {
  const out = join(folder, "out.json");
  await quantab("predict", model, data, "--sets", "0.9", "--keep", "y", "--out", out);
  const lines = JSON.parse(readFileSync(out, "utf8"));
  expect(Object.keys(lines[0])).toEqual(["y", "prediction", "p_<rare>", "p_=low", "p_a|b", "set0.9"]);
  const meanOf = (value) => lines.reduce((sum, line) => sum + value(line), 0) / lines.length;
  const setOf = (line) => line["set0.9"].split(/(?<!\\)\|/).map((label) => label.replace("\\", ""));
  const scores = JSON.parse(await quantab("evaluate", model, data, "--json"));
  expect(scores).toMatchObject({
    accuracy: expect.closeTo(
      meanOf((line) => line.prediction === line.y),
      9,
    ),
    logLoss: expect.closeTo(
      meanOf((line) => -Math.log(line[`p_${line.y}`])),
      6,
    ),
    setCoverage90: expect.closeTo(
      meanOf((line) => setOf(line).includes(line.y)),
      9,
    ),
    setSize90: expect.closeTo(
      meanOf((line) => setOf(line).length),
      9,
    ),
    brier: expect.any(Number),
    calibrationError: expect.any(Number),
  });
  const missed = lines.filter(({ y, prediction }) => y === "=low" && prediction === "a|b").length;
  expect(scores.byClass[1].predicted[2]).toBe(missed);
  expect(await quantab("evaluate", model, data)).toMatch(
    new RegExp(`precision +recall[^]*=low +\\d+ +\\d+ +${missed}\\n`),
  );
});

test("a label is no formula in a spreadsheet, and no markup in the report", async () => {
  expect(await quantab("predict", model, data)).toMatch(/^"'=low",/m);
  await quantab("report", model, "--data", data, "--out", page);
  const html = readFileSync(page, "utf8");
  for (const part of [
    "Calibration",
    "ROC",
    "Precision and recall",
    "Predicted against actual",
    "Validation log loss",
  ])
    expect(html).toContain(part);
  expect(html).not.toMatch(/<rare>|RMSE/);
});

test("inspect and explain speak of classes and log loss", async () => {
  expect(await quantab("inspect", model)).toMatch(
    /3 classes.*log loss.*rarest class among them is "<rare>"/s,
  );
  expect(await quantab("explain", model, data)).toMatch(/^Log loss is 0\.\d+ on 600 rows.*\n.*\n +a /);
});

test("tune searches the options of an objective for classes", async () => {
  const study = join(folder, "tuned");
  await quantab(
    "tune",
    data,
    "--target",
    "y",
    "--config",
    config,
    "--trials",
    "2",
    "--study",
    study,
    "--out",
    `${model}2`,
  );
  const { trials } = readStudy(study);
  expect(trials.map(({ state, config }) => [state, config.objective.name])).toEqual(
    Array(2).fill(["complete", "cross-entropy"]),
  );
});

test("bench files a network under the objective that it trained with, and rank compares by log loss", async () => {
  const [plan, study] = [join(folder, "plan.json"), join(folder, "bench")];
  const datasets = [{ name: "file", path: data, target: "y", task: "classification" }];
  writeFileSync(
    plan,
    JSON.stringify({ datasets, base: SMALL, methods: [{}, { objective: "brier" }], trials: 1, seeds: 2 }),
  );
  await quantab("bench", plan, "--study", study);
  const { results } = readStudy(study);
  expect(
    results
      .map(({ method }) => method)
      .sort()
      .join(),
  ).toBe("mlp/brier,mlp/brier,mlp/cross-entropy,mlp/cross-entropy");
  expect(results.every(({ test }) => test.logLoss < 1)).toBe(true);
  expect(await quantab("rank", study)).toMatch(/cross-entropy/);
});
