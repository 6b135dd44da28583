import { mean } from "@quantab/core";
import { expect, test } from "vitest";
import { knownClasses } from "./fixtures/known-classes.js";
import { fit } from "./index.js";

test("on 10,000 rows with a class of 2%, probabilities are within 0.03 and every class is covered", async () => {
  const model = await fit(knownClasses(10_000, 1).rows, { target: "y" });
  const { rows, truth } = knownClasses(20_000, 2);
  expect(mean(rows.map(({ y }) => Number(y === "rare")))).toBeCloseTo(0.02, 2);
  const { probabilities } = await model.predictAsync(rows);
  expect(mean(probabilities.flatMap((row, i) => row.map((p, c) => Math.abs(p - truth[i][c]))))).toBeLessThan(
    0.03,
  );
  for (const { setCoverage90 } of (await model.evaluate(rows)).byClass)
    expect(setCoverage90).toBeGreaterThan(0.82);
});
