import { createGenerator } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { expect, test } from "vitest";
import { choose } from "./choices.js";
import { fitModel } from "./fit-model.js";
import { prepared } from "./fixtures/tables.js";

test("thinned shares sum to 1 where one model stands in two offers, as when its last epoch is its best", async () => {
  const generator = createGenerator(1);
  const rows = Array.from({ length: 60 }, () => {
    const x = generator.uniform(0, 10);
    return { x: Number(x.toFixed(2)), y: Number((3 * x + 20 + 0.5 * generator.normal()).toFixed(2)) };
  });
  const environment = { engine: createNativeEngine({ threads: 1 }), seed: 0, report() {} };
  const { model } = await fitModel(prepared(rows), choose({ preset: "fast" }), environment);
  expect(model.summary.members.reduce((total, { share }) => total + share, 0)).toBeCloseTo(1, 9);
  expect(Math.abs(model.predict([{ x: 5 }])[0] - 35)).toBeLessThan(0.5);
});
