/**
 * The size of models, and what one row takes in plain TypeScript, each in fresh processes. For every MODELS/NAME.quantab,
 * the rows are those of TABLES/NAME/test.csv. A model of numbers gives two quantiles, and one of classes its probabilities.
 *
 *     pnpm tool tools/bench/latency.ts MODELS TABLES
 */
import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import type { Row } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { build } from "esbuild";
import { median } from "./turns.js";

const PROCESSES = 3;
const ROWS = { distinct: 200, timed: 1000 };

/** What each process runs. It prints the milliseconds of loading, and then of each row. */
const SERVER = `
  import { readFileSync } from "node:fs";
  import { loadModel } from "@quantab/model";
  const [bytes, rows] = [readFileSync(process.argv[2]), JSON.parse(readFileSync(process.argv[3], "utf8"))];
  const clock = [performance.now()];
  const model = loadModel(bytes);
  for (let i = 0; clock.push(performance.now()) < ${ROWS.timed} + 3; i++) {
    const row = [rows[i % rows.length]];
    if (model.classes) model.probabilities(row);
    else model.quantiles(row, [0.05, 0.95]);
  }
  console.log(JSON.stringify(clock.slice(1).map((time, i) => time - clock[i])));
`;

async function rowsOf(path: string): Promise<Row[]> {
  const { rows, columns } = (await readTable(path)).table;
  return Array.from({ length: Math.min(rows, ROWS.distinct) }, (_, row) =>
    Object.fromEntries(
      columns.map((own) => [
        own.name,
        own.kind === "text" ? (own.levels[own.codes[row]] ?? null) : own.values[row],
      ]),
    ),
  );
}

const [models, tables] = process.argv.slice(2);
const folder = mkdtempSync(join(tmpdir(), "quantab-latency-"));
const [server, rows] = ["server.mjs", "rows.json"].map((name) => join(folder, name));
const show = (name: string, [kilobytes, load, first, later]: readonly number[]): void =>
  console.log(
    `| ${name} | ${kilobytes.toFixed(0)} | ${load.toFixed(0)} | ${first.toFixed(1)} | ${later.toFixed(2)} |`,
  );
const mediansOf = (lines: readonly number[][]): number[] =>
  lines[0].map((_, i) => median(lines.map((line) => line[i])));
try {
  await build({
    stdin: { contents: SERVER, resolveDir: import.meta.dirname },
    ...{ conditions: ["quantab-source"], platform: "node", format: "esm", bundle: true, outfile: server },
  });
  console.log(
    "| Table | kB | Loading, ms | First row, ms | Later rows, ms |\n| --- | --: | --: | --: | --: |",
  );
  const lines: number[][] = [];
  for (const file of readdirSync(models).filter((name) => name.endsWith(".quantab"))) {
    const [name, model] = [basename(file, ".quantab"), join(models, file)];
    writeFileSync(rows, JSON.stringify(await rowsOf(join(tables, name, "test.csv"))));
    const runs = Array.from({ length: PROCESSES }, () => {
      const [load, first, ...later] = JSON.parse(
        execFileSync(process.execPath, [server, model, rows], { encoding: "utf8" }),
      );
      return [statSync(model).size / 1000, load, first, median(later)];
    });
    lines.push(mediansOf(runs));
    show(name, mediansOf(runs));
  }
  show("Median", mediansOf(lines));
} finally {
  rmSync(folder, { recursive: true });
}
