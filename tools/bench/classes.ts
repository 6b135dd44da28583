/**
 * Fits `default` to 200,000 rows of 100 classes through the built command line, and prints the time and peak of memory.
 *
 *     pnpm tool tools/bench/classes.ts
 */
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGenerator } from "@quantab/core";
import { costOf, QUANTAB } from "./command.js";

const [ROWS, CLASSES, COLUMNS, SHOPS] = [200_000, 100, 19, 500];
const generator = createGenerator(0);
const centres = Array.from({ length: CLASSES }, () =>
  Array.from({ length: COLUMNS }, () => generator.normal()),
);
const lines = Array.from({ length: ROWS }, () => {
  const label = generator.integer(CLASSES);
  const cells = centres[label].map((centre) => (centre + generator.normal()).toFixed(4));
  return `${cells},shop ${generator.integer(SHOPS)},class ${label}\n`;
});

const folder = mkdtempSync(join(tmpdir(), "quantab-classes-"));
try {
  const data = join(folder, "data.csv");
  writeFileSync(data, `${centres[0].map((_, i) => `x${i}`)},shop,y\n${lines.join("")}`);
  const { seconds, peakMb } = costOf([QUANTAB, "fit", data, "--target", "y", "--out", join(folder, "model")]);
  console.log(`${seconds.toFixed(0)} s, and at most ${peakMb.toFixed(0)} MB`);
} finally {
  rmSync(folder, { recursive: true });
}
