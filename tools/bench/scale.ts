/**
 * Fits and predicts large CSV files through the built command line, and prints each time and peak of memory.
 *
 *     pnpm tool tools/bench/scale.ts
 */
import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createGenerator } from "@quantab/core";
import { costOf, QUANTAB } from "./command.js";

const LEVELS = 20_000;
const CHUNK_ROWS = 10_000;
const CONFIG = {
  backbone: { name: "mlp", layers: 3, width: 128 },
  training: { epochs: 2, earlyStopping: false },
};

function writeTable(path: string, rows: number, columns: number): void {
  const generator = createGenerator(0);
  const line = (): string => {
    const cells = Array.from({ length: columns }, () => generator.normal());
    const level = generator.integer(LEVELS);
    const target = cells[0] * cells[1] + Math.sin(level) + generator.normal();
    return `${[...cells, target].map((value) => value.toFixed(5))},shop ${level}\n`;
  };
  writeFileSync(path, `${Array.from({ length: columns }, (_, i) => `x${i}`)},y,shop\n`);
  for (let done = 0; done < rows; done += CHUNK_ROWS) {
    appendFileSync(path, Array.from({ length: CHUNK_ROWS }, line).join(""));
  }
}

const folder = mkdtempSync(join(tmpdir(), "quantab-scale-"));
const [data, config, model, out] = ["data.csv", "config.json", "model.quantab", "out.csv"].map((name) =>
  join(folder, name),
);
try {
  writeFileSync(config, JSON.stringify(CONFIG));
  console.log(
    "| Rows | Numeric columns | Fit | Peak | Predict | Peak |\n| --- | --- | --- | --- | --- | --- |",
  );
  for (const [rows, columns] of [
    [100_000, 18],
    [1_000_000, 18],
    [100_000, 180],
  ]) {
    writeTable(data, rows, columns);
    const costs = [
      ["fit", data, "--target", "y", "--config", config, "--out", model],
      ["predict", model, data, "--quantiles", "0.05,0.95", "--out", out],
    ].map((args) => costOf([QUANTAB, ...args]));
    const cells = costs.flatMap(({ seconds, peakMb }) => [
      `${seconds.toFixed(1)} s`,
      `${peakMb.toFixed(0)} MB`,
    ]);
    console.log(`| ${[rows.toLocaleString("en"), columns, ...cells].join(" | ")} |`);
  }
} finally {
  rmSync(folder, { recursive: true });
}
