import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { loadModel as loadPortably } from "@quantab/model";
import { afterAll, expect, test } from "vitest";
import { knownClasses } from "./fixtures/known-classes.js";
import { MASS, penguins } from "./fixtures/penguins.js";
import { fit, tune } from "./index.js";

const root = mkdtempSync(join(tmpdir(), "quantab-trees-"));
afterAll(() => rmSync(root, { recursive: true }));

const { train, test: rows } = penguins();
const backbone = { name: "trees", lr: 0.15, patience: 15 };

test("trees alone are calibrated, and serve from their file with no plugin", async () => {
  const model = await fit(train, { target: MASS, backbone, preset: "fast" });
  expect(model.summary.validationError).toBeLessThan(0.5 * model.summary.baselineError);
  expect(Math.abs((await model.evaluate(rows)).scores.coverage90 - 0.9)).toBeLessThan(0.1);
  const wanted = { quantiles: [0.05, 0.95] };
  const loaded = loadPortably(model.toBytes());
  expect(await loaded.predictAsync(rows, wanted)).toEqual(await model.predictAsync(rows, wanted));
});

test("trees of no splits survive their file", async () => {
  const model = await fit(train, { target: MASS, backbone: { ...backbone, leafRows: 1000 }, preset: "fast" });
  expect(new Set(loadPortably(model.toBytes()).predict(rows))).toEqual(new Set([model.predict(rows)[0]]));
});

test("trees classify as a member beside a network", async () => {
  const known = knownClasses(600, 1).rows;
  const network = { backbone: { name: "mlp", layers: 1, width: 8 }, training: { epochs: 1 } };
  const model = await fit(known, { target: "y", preset: "fast", members: [{ backbone }, network] });
  expect(model.summary.members.find(({ label }) => label === "trees")?.share).toBeGreaterThan(0.5);
  expect(model.summary.validationError).toBeLessThan(0.9 * model.summary.baselineError);
  expect(loadPortably(model.toBytes()).probabilities(known)).toEqual(model.probabilities(known));
});

test("tune searches the options of trees that are not given", async () => {
  const { trials } = await tune(train, { target: MASS, backbone, preset: "fast", study: root, trials: 3 });
  const drawn = trials.map(({ config }) => config.backbone as { lr: number; l2: number });
  expect(drawn.map(({ lr }) => lr)).toEqual([0.15, 0.15, 0.15]);
  expect(new Set(drawn.map(({ l2 }) => l2)).size).toBe(3);
  expect(trials.every(({ score }) => Number(score) > 0)).toBe(true);
});
