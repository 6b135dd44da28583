import { expect, test } from "vitest";
import { run } from "./fixtures/noisy-line.js";

test("the default reference, which sees only training rows, finds the true noise", async () => {
  const [estimated, truth] = [await run({}), await run({ uncertainty: "spread" })];
  expect(estimated.reference).toBe("a Gaussian model");
  expect(estimated.noise?.spearman).toBeGreaterThan(0.8);
  // Both ratios have AdaQR's estimate on top, so they agree if the references do.
  expect(
    Math.abs(Math.log2(Number(estimated.noise?.medianRatio) / Number(truth.noise?.medianRatio))),
  ).toBeLessThan(0.5);
});
