/** The foundation models through `fit`, on the native engine, with the tiny pretrained checkpoints. */
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createGenerator, type Row } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { readStudy } from "@quantab/study/store";
import { expect, onTestFinished, test } from "vitest";
import { bench } from "./bench.js";
import { MASS, penguins } from "./fixtures/penguins.js";
import { fit, loadModel } from "./index.js";

const tiny = (kind: string) =>
  fileURLToPath(new URL(`../../foundation/src/fixtures/tiny-${kind}.ckpt`, import.meta.url));
const backbone = (kind: string, views = 4) => ({ name: "tabicl", checkpoint: tiny(kind), views });
const engine = createNativeEngine({ threads: 1 });
const { train, test: unseen } = penguins();

test("a regressor learns a real table with gaps and categories, and its intervals cover", async () => {
  const model = await fit(train, { target: MASS, backbone: backbone("regressor"), engine });
  const { scores } = await model.evaluate(unseen);
  expect(scores).toMatchObject({
    r2: expect.toSatisfy((r2: number) => r2 > 0.7),
    coverage90: expect.toSatisfy((share: number) => share > 0.8),
  });
  expect(model.summary.notes.join()).toContain(`holds ${train.length} training rows`);
});

test("the notes count the rows that the file holds, after a refit and over folds", async () => {
  const rows = train.slice(0, 60).map((row, day) => ({ ...row, day }));
  const options = { target: MASS, engine };
  const notesOf = async (own) => (await fit(rows, { ...options, ...own })).summary.notes.join(" ");
  const one = backbone("regressor", 1);
  expect(await notesOf({ backbone: one, time: "day" })).toContain("holds 60 training rows");
  expect(await notesOf({ backbone: one, time: "day", refit: false })).toContain("holds 48 training rows");
  expect(await notesOf({ members: [{ backbone: one }], preset: "fast" })).toMatch(
    /holds 40 training rows.*first of 3 such models/,
  );
});

test("a saved model predicts the same, row by row too, and refuses another checkpoint", async () => {
  const model = await fit(train, { target: MASS, backbone: backbone("regressor", 2), engine });
  const options = { engine };
  const loaded = loadModel(model.toBytes(), options);
  const expected = model.quantiles(unseen, [0.1, 0.5, 0.9]);
  expect(loaded.quantiles(unseen, [0.1, 0.5, 0.9])).toEqual(expected);
  for (const row of [0, 40, 85])
    expect(loaded.quantiles([unseen[row]], [0.1, 0.5, 0.9])).toEqual([expected[row]]);
  const other = () =>
    loadModel(model.toBytes(), { ...options, checkpoint: tiny("classifier") }).predict(unseen);
  expect(other).toThrow(/different checkpoint/);
});

test("a stored model of format version 1, with an adapter and a pool, predicts as it did", () => {
  const stored = (ending) =>
    readFileSync(new URL(`fixtures/foundation-version-1.${ending}`, import.meta.url));
  const { rows, quantiles } = JSON.parse(stored("json"));
  const model = loadModel(stored("quantab"), { engine, checkpoint: tiny("regressor") });
  const grams = quantiles.flat().map((value) => expect.closeTo(value, 0));
  expect(model.quantiles(rows, [0.05, 0.5, 0.95]).flat()).toEqual(grams);
});

test("a classifier names the species", async () => {
  const model = await fit(train, {
    target: "Species",
    task: "classification",
    backbone: backbone("classifier"),
    engine,
  });
  expect(model.classes).toEqual(["Adelie", "Chinstrap", "Gentoo"]);
  const right = model.predict(unseen).filter((label, row) => model.classes?.[label] === unseen[row].Species);
  expect(right.length / unseen.length).toBeGreaterThan(0.9);

  const renamed = unseen.map((row) => ({ ...row, Species: String(row.Species).replace("Gentoo", "Papua") }));
  expect((await model.evaluate(renamed)).warnings).toContainEqual(
    expect.objectContaining({ code: "unknown_class", message: expect.stringContaining('"Papua"') }),
  );
  const coded = unseen.map((row) => ({ ...row, Species: 1 }));
  await expect(model.evaluate(coded)).rejects.toMatchObject({ code: "unknown_class" });
});

test("the wrong task for a target is refused, and the right one named", async () => {
  const options = { backbone: backbone("classifier"), engine };
  await expect(fit(train, { ...options, target: "Species", task: "regression" })).rejects.toThrow(
    "add --task classification",
  );
  const measured = train.map((row, i) => ({ ...row, y: i / 7 }));
  await expect(fit(measured, { ...options, target: "y", task: "classification" })).rejects.toThrow(
    "leave out --task classification",
  );
});

test("1,400 columns give finite predictions", async () => {
  const generator = createGenerator(0);
  const row = (): Row =>
    Object.fromEntries(Array.from({ length: 1401 }, (_, i) => [`x${i}`, generator.normal()]));
  const model = await fit(Array.from({ length: 20 }, row), {
    target: "x0",
    backbone: backbone("regressor", 1),
    engine,
  });
  expect(model.predict([row(), row()]).filter(Number.isFinite)).toHaveLength(2);
});

test("a plan takes a foundation model as a method, with the checkpoint of its base", async () => {
  const study = mkdtempSync(join(tmpdir(), "quantab-study-"));
  onTestFinished(() => rmSync(study, { recursive: true }));
  const path = fileURLToPath(
    new URL("../../../node_modules/vega-datasets/data/penguins.json", import.meta.url),
  );
  const datasets = [{ name: "file", path, target: MASS }];
  await bench(
    {
      datasets,
      base: { backbone: backbone("regressor") },
      methods: [{ backbone: { name: "tabicl", views: 1 } }],
      seeds: 1,
    },
    { study, engine, threads: 1 },
  );
  const { results } = readStudy(study);
  expect(results.map((result) => result.backbone)).toEqual(["tabicl"]);
  // The masses have a standard deviation of 800 g.
  expect(results[0].test.rmse).toBeLessThan(450);
});
