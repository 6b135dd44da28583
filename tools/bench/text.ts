/**
 * Fits and predicts tables of 10,000 and 100,000 texts of 100 words through the built command line, and prints each
 * time and peak of memory. Arguments go to `fit`.
 *
 *     pnpm tool tools/bench/text.ts --preset fast
 *     pnpm tool tools/bench/text.ts --backbone linear
 */
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGenerator } from "@quantab/core";
import { costOf, QUANTAB } from "./command.js";

const [WORDS, VOCABULARY, CHUNK_ROWS] = [100, 50_000, 5000];

/** Words of 3 to 9 letters follow Zipf's law, and each moves the target a little. */
function writeTable(path: string, rows: number): void {
  const generator = createGenerator(0);
  const vocabulary = Array.from({ length: VOCABULARY }, () => ({
    word: String.fromCharCode(
      ...Array.from({ length: 3 + generator.integer(7) }, () => 97 + generator.integer(26)),
    ),
    effect: generator.normal(),
  }));
  const line = (): string => {
    const own = Array.from(
      { length: WORDS },
      () => vocabulary[Math.floor(VOCABULARY ** generator.uniform())],
    );
    const target = own.reduce((total, { effect }) => total + effect, 0) / 10 + 0.5 * generator.normal();
    return `${own.map(({ word }) => word).join(" ")},${target.toFixed(4)}\n`;
  };
  writeFileSync(path, "review,y\n");
  for (let done = 0; done < rows; done += CHUNK_ROWS)
    appendFileSync(path, Array.from({ length: CHUNK_ROWS }, line).join(""));
}

const folder = mkdtempSync(join(tmpdir(), "quantab-text-"));
const [data, model, out] = ["data.csv", "model.quantab", "out.csv"].map((name) => join(folder, name));
try {
  console.log("| Texts | Fit | Peak | Predict | Peak | Model |\n| --- | --- | --- | --- | --- | --- |");
  for (const rows of [10_000, 100_000]) {
    writeTable(data, rows);
    const cells = [
      ["fit", data, "--target", "y", "--out", model, ...process.argv.slice(2)],
      ["predict", model, data, "--out", out],
    ]
      .map((args) => costOf([QUANTAB, ...args]))
      .flatMap(({ seconds, peakMb }) => [`${seconds.toFixed(1)} s`, `${peakMb.toFixed(0)} MB`]);
    const size = `${(statSync(model).size / 1e6).toFixed(1)} MB`;
    console.log(`| ${[rows.toLocaleString("en"), ...cells, size].join(" | ")} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
