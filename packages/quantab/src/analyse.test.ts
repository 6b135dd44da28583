import type { OptionValues } from "@quantab/core";
import { expect, test } from "vitest";
import { analyse, checkAnalysis } from "./analyse.js";
import { fit } from "./fit.js";
import { dataset, options, run } from "./fixtures/noisy-line.js";

const { preset, backbone, optimizer, training } = options;
const quantileModel = {
  preset,
  backbone,
  optimizer,
  training,
  objective: { name: "quantile", quantiles: 16 },
} as OptionValues;

test("watching a fit changes nothing, and one cohort of all rows is its own early stopping", async () => {
  const { model, trajectory } = await run({ uncertainty: "spread", cohorts: [3] });
  expect(model.toBytes()).toEqual((await fit(dataset.train, options)).toBytes());
  expect(trajectory.global.epochs).toEqual([model.summary.members[0].epoch]);
  expect((await model.evaluate(dataset.test)).scores).toMatchObject({
    rmse: expect.closeTo(trajectory.global.error, 5),
  });
  expect(trajectory.cohorts.map(({ random }) => random.epochs.length)).toEqual([3]);
});

test.each([
  ["the column spread", { uncertainty: "spread" }],
  ["the plan's model", { uncertainty: quantileModel }],
])("AdaQR's estimate of the noise has the order and the scale of %s", async (name, settings) => {
  const { reference, noise } = await run(settings);
  expect(reference).toBe(name);
  expect(noise?.spearman).toBeGreaterThan(0.8);
  expect(Math.abs(Math.log2(noise?.medianRatio ?? 0))).toBeLessThan(1);
});

test("a pack is fitted without an analysis", async () => {
  const pack = { ...options, preset: "fast", backbone: undefined, training: { epochs: 1 } } as const;
  expect((await analyse(dataset, pack, {})).analysis).toBeNull();
});

test("wrong options and a wrong column are refused before any training", async () => {
  expect(() => checkAnalysis({ uncertainty: { objectiv: "nll" } })).toThrow(/"objectiv"/);
  await expect(run({ uncertainty: "sigma" })).rejects.toThrow(/no uncertainty column "sigma"/);
  await expect(run({ uncertainty: "x" })).rejects.toThrow(/needs a standard deviation of at least 0/);
});
