/** Text and the linear model, through `fit`. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { createGenerator } from "@quantab/core";
import { loadModel as loadPortably } from "@quantab/model";
import type { Embedder } from "@quantab/preprocessing";
import { referenceEngine } from "@quantab/tensor/internal";
import { expect, onTestFinished, test } from "vitest";
import { fitOn, readRows } from "./fit/fit.js";
import { reviews, SCRIPTS } from "./fixtures/reviews.js";
import { fit, loadModel, tune } from "./index.js";

const [train, unseen] = [reviews(300, 0), reviews(100, 1)];
const network = {
  backbone: { name: "mlp", width: 16, layers: 1 },
  optimizer: { name: "adamw", lr: 0.01 },
  training: { epochs: 30, batchSize: 32 },
};
const SMALL = { target: "score", preset: "fast", threads: 1 } as const;
const errorOf = async (model, rows) => (await model.evaluate(rows)).scores.rmse;

// Without the text, the least error is √(1 + 0.2²).
test.each(Object.entries(SCRIPTS))("a network and the linear model both read %s", async (_, script) => {
  for (const choice of [network, { backbone: "linear" }]) {
    const model = await fit(reviews(300, 0, script), { ...SMALL, ...choice });
    expect(await errorOf(model, reviews(100, 1, script))).toBeLessThan(0.6);
  }
});

test("an ensemble holds no sentence, holds its vocabulary once, and serves each row alike anywhere", async () => {
  const model = await fit(train, { ...SMALL, members: [network, { backbone: "linear" }] });
  const file = Buffer.from(model.toBytes()).toString("latin1");
  expect(file).not.toMatch(/superb|awful|street/);
  expect(file.match(/ngrams0":\{"dtype/g)).toHaveLength(1);
  expect(file.match(/ngrams0/g)?.length).toBeGreaterThan(3);
  const loaded = loadPortably(model.toBytes());
  expect(loaded.toBytes()).toEqual(model.toBytes());
  expect(unseen.slice(0, 20).flatMap((row) => loaded.predict([row]))).toEqual(
    model.predict(unseen).slice(0, 20),
  );

  const { importances } = await model.explain(unseen);
  expect(importances.map(({ column }) => column)).toEqual(["review", "size"]);
  expect(importances[0].importance).toBeGreaterThan(0.8);
  const rows = [unseen[0], { ...unseen[0], review: null }];
  const { quantiles = [], warnings } = await model.predictAsync(rows, { quantiles: [0.05, 0.95] });
  const [known, blank] = quantiles.map(([low, high]) => high - low);
  expect(blank).toBeGreaterThan(2 * known);
  expect(warnings.map(({ code }) => code)).toEqual(["unseen_gap"]);
});

test.each([2, 5, 40])("text tells %i classes apart", async (classes) => {
  const generator = createGenerator(classes);
  const word = () =>
    Array.from({ length: 6 }, () => String.fromCharCode(97 + generator.integer(26))).join("");
  const topics = Array.from({ length: classes }, word);
  const label = (rows) =>
    rows.map(({ review }, row) => ({
      review: `${review} ${topics[row % classes]}`,
      topic: `t${row % classes}`,
    }));
  for (const choice of [
    { ...network, objective: undefined, backbone: { ...network.backbone, width: 64 } },
    { backbone: "linear" },
  ]) {
    const model = await fit(label(reviews(600, 0)), { ...SMALL, ...choice, target: "topic" });
    expect((await model.evaluate(label(unseen))).scores).toMatchObject({
      accuracy: expect.toSatisfy((own) => own > 0.9),
    });
  }
});

test("a job title that training did not see is predicted from its words", async () => {
  const ranks = ["Trainee", "Junior", "Senior", "Chief"];
  const jobs = ["Nurse", "Clerk", "Driver", "Cook", "Judge", "Welder"];
  const all = ranks.flatMap((rank, i) =>
    jobs.map((job, j) => ({ title: `${rank} ${job}`, pay: 10 * i + j })),
  );
  const rows = Array.from({ length: 230 }, (_, row) => all[row % 23]);
  const model = await fit(rows, { ...SMALL, target: "pay", backbone: "linear" });
  const { predictions, warnings } = await model.predictAsync([all[23]]);
  // The mean is 17, and the best-paid title that it saw has 34.
  expect(predictions[0]).toBeGreaterThan(28);
  expect(warnings[0].message).toContain("by the words alone");
});

test("a foundation model predicts as it does without the text, and says that it reads none", async () => {
  const checkpoint = fileURLToPath(
    new URL("../../foundation/src/fixtures/tiny-regressor.ckpt", import.meta.url),
  );
  const options = { ...SMALL, backbone: { name: "tabicl", checkpoint, views: 1 } };
  const [model, without] = [await fit(train, options), await fit(train, { ...options, ignore: ["review"] })];
  expect(loadModel(model.toBytes()).predict(unseen)).toEqual(without.predict(unseen));
  expect(model.summary.notes.join()).toContain("reads no words");
});

test("tune searches the linear model's options, and passes on which columns are text", async () => {
  const study = mkdtempSync(join(tmpdir(), "quantab-"));
  onTestFinished(() => rmSync(study, { recursive: true }));
  const rows = train.map((row) => ({ ...row, review: row.review.replaceAll(" ", "_") }));
  const model = await tune(rows, { ...SMALL, backbone: "linear", text: ["review"], trials: 4, study });
  expect(model.config.backbone).toMatchObject({ name: "linear", penalty: expect.any(Number) });
  expect(model.schema.columns[0]).toEqual({ name: "review", kind: "text" });
});

test("a text model's vectors reach every member, once for each text, and serving says what it needs", async () => {
  const asked: string[] = [];
  // It knows a word that training does not have.
  const embedder: Embedder = {
    describe: async (name) => ({ name, width: 2, probe: [] }),
    async embed(_, texts) {
      asked.push(...texts);
      return Float32Array.from(texts.flatMap((text) => (/superb|splendid/.test(text) ? [1, 0] : [0, 1])));
    },
  };
  const platform = {
    read: readRows,
    embedder: () => embedder,
    startEngine: async () => ({ engine: referenceEngine(), warnings: [] }),
  };
  const options = {
    ...SMALL,
    textModel: "a/b",
    members: [{ ...network, training: { epochs: 2 } }, { backbone: "linear" }],
  };
  const model = await fitOn(platform, [...train, ...train.slice(0, 5)], options);
  expect(asked).toEqual(train.map(({ review }) => review));

  const reworded = unseen.map((row) => ({
    ...row,
    review: row.review.replace("superb", "splendid").replace("awful", "dire"),
  }));
  expect(await errorOf(loadPortably(model.toBytes(), { embedder }), reworded)).toBeLessThan(0.5);
  expect(() => model.predict(unseen)).toThrow(/Use predictAsync/);
  await expect(loadPortably(model.toBytes()).predictAsync(unseen)).rejects.toThrow(
    /needs the text model a\/b/,
  );

  const { warnings, schema } = await fitOn(platform, train, { ...options, ignore: ["review"] });
  expect([warnings[0].code, schema.textModel]).toEqual(["no_text", undefined]);
});
