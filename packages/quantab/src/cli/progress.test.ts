import { expect, test } from "vitest";
import { showProgress } from "./progress.js";

function written(isTTY, seconds) {
  const texts = [];
  const display = showProgress({ isTTY, columns: 100, write: (text) => texts.push(text) });
  for (let epoch = 1; epoch <= seconds; epoch++) {
    display.update({
      phase: "training",
      epoch,
      fraction: 0.5,
      validationError: 0.25,
      elapsedMs: 1000 * epoch,
    });
  }
  return texts;
}

test("a terminal gets one line, redrawn, with a bar, the epoch, the error and the time", () => {
  expect(written(true, 2)[1]).toBe(
    `\rtraining ${"█".repeat(12)}${"░".repeat(12)} epoch 2  validation error 0.2500  2.0 s\x1b[K`,
  );
});

test("a pipe gets about ten lines in an hour", () => {
  expect(written(false, 3600)).toHaveLength(11);
});
