/**
 * What a long-lived process meets: the latency of a `default` model, memory over many fits and predictions, and
 * two fits at once. latency.ts has what a fresh process meets. It needs the build, and a folder with the
 * train.csv, val.csv and info.json of a dataset.
 *
 *     pnpm tool tools/bench/serving.ts FOLDER
 */
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { quantileOfSorted, type Row } from "@quantab/core";
import { loadModel } from "@quantab/model";
import { fit } from "quantab";
import { CASES } from "./cases.js";
import { QUANTAB, secondsOf } from "./command.js";
import { drawRows } from "./table.js";
import { millisecondsOf } from "./turns.js";

const [train, validation, info] = ["train.csv", "val.csv", "info.json"].map((name) =>
  join(process.argv[2], name),
);
const { target } = JSON.parse(readFileSync(info, "utf8"));
const residentMb = (): string => (process.memoryUsage.rss() / 1e6).toFixed(0);
const at = (level: number, values: readonly number[]): number =>
  quantileOfSorted(Float64Array.from(values).sort(), level);

function timeHelp(): void {
  const turns = Array.from({ length: 15 }, () =>
    [
      ["-e", ""],
      [QUANTAB, "--help"],
    ].map(secondsOf),
  );
  const [empty, help] = [0, 1].map(
    (side) =>
      1000 *
      at(
        0.5,
        turns.map((turn) => turn[side]),
      ),
  );
  console.log(`--help: ${help.toFixed(0)} ms, ${(help / empty).toFixed(2)} times an empty process`);
}

async function timeServing(): Promise<void> {
  const bytes = (await fit(train, { target, validation })).toBytes();
  const [names, ...lines] = readFileSync(validation, "utf8")
    .trim()
    .split("\n")
    .map((line) => line.split(","));
  const rows = lines.map((cells): Row => Object.fromEntries(names.map((name, i) => [name, cells[i]])));
  const model = loadModel(bytes);
  const predict = (count: number, first: number): number =>
    millisecondsOf(() => model.quantiles(rows.slice(first % 100, (first % 100) + count), [0.05, 0.95]));
  const [times, resident] = [[] as number[], [] as string[]];
  while (times.length < 100_000)
    if (times.push(predict(1, times.length)) % 20_000 === 0) resident.push(residentMb());
  console.log(`One row: median ${at(0.5, times).toFixed(2)} ms, 99% within ${at(0.99, times).toFixed(2)} ms`);
  const slowest = Math.max(...Array.from({ length: 63 }, (_, i) => predict(i + 2, 0) / (i + 2)));
  console.log(`A first batch of each size from 2 to 64: at most ${slowest.toFixed(2)} ms a row`);
  console.log(`Resident after each 20,000 predictions: ${resident.join(", ")} MB`);
}

async function watchFits(): Promise<void> {
  const resident: string[] = [];
  for (let seed = 1; seed <= 200; seed++) {
    await fit(drawRows(CASES[0], 100 + (seed % 40), seed), { target: "y", preset: "fast", seed });
    if (seed % 40 === 0) resident.push(residentMb());
  }
  console.log(`Resident after each 40 fits: ${resident.join(", ")} MB`);
}

async function timePair(where: string, run: (seed: number) => Promise<Uint8Array>): Promise<void> {
  const began = performance.now();
  const apart = [await run(0), await run(1)];
  const middle = performance.now();
  const together = await Promise.all([0, 1].map(run));
  const ratio = (performance.now() - middle) / (middle - began);
  const same = together.every((bytes, i) => Buffer.compare(bytes, apart[i]) === 0);
  console.log(
    `Two fits at once ${where}: ${ratio.toFixed(2)} times as long, and ${same ? "the same" : "OTHER"} models`,
  );
}

timeHelp();
await watchFits();
await timeServing();
await timePair("in one process", async (seed) =>
  (await fit(train, { target, validation, preset: "fast", seed })).toBytes(),
);
const folder = mkdtempSync(join(tmpdir(), "quantab-serving-"));
await timePair("in two", async (seed) => {
  const out = join(folder, `${seed}.quantab`);
  const flags = [
    "--target",
    target,
    "--val",
    validation,
    "--preset",
    "fast",
    "--seed",
    `${seed}`,
    "--out",
    out,
  ];
  await promisify(execFile)(process.execPath, [QUANTAB, "fit", train, ...flags]);
  return readFileSync(out);
}).finally(() => rmSync(folder, { recursive: true }));
