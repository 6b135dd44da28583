/**
 * Fits presets and their peers to every regression folder in DATA, one fit at a time, and prints the comparison.
 * Results are appended to a file, and a run that it already holds is not repeated.
 *
 *     pnpm tool tools/presets/compare.ts DATA --results results.jsonl --python venv/bin/python
 */
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "@quantab/datasets";
import type { RegressionScores } from "@quantab/model";
import { program } from "commander";
import { fit, type PresetName } from "quantab";
import { type Result, tables } from "./tables.js";

const PEERS = ["catboost", "realmlp"];

const flags = program
  .argument("<data>", "a folder of datasets, each with train.csv, val.csv, test.csv and info.json")
  .requiredOption("--results <file>", "JSON Lines")
  .option("--methods <a,b>", "peers and presets", "catboost,realmlp,fast,default")
  .option("--seeds <a,b>", "of each preset; the peers run beside seed 0", "0")
  .option("--threads <n>", "for every method", Number, 2)
  .option("--only <pattern>", "datasets whose names match", ".")
  .option("--python <path>", "with catboost and pytabkit", "python3")
  .parse()
  .opts();
const [data] = program.args;

const infoOf = (dataset: string): { task: string; target: string; categorical: string[] } =>
  JSON.parse(readFileSync(join(data, dataset, "info.json"), "utf8"));

/** As a user would call it: the files and the target, and no word on which columns are categories. */
async function runPreset(method: string, dataset: string, seed: number): Promise<Result> {
  const [train, validation, test] = ["train", "val", "test"].map((part) =>
    join(data, dataset, `${part}.csv`),
  );
  const began = performance.now();
  const options = { target: infoOf(dataset).target, validation, seed, threads: flags.threads };
  const model = await fit(train, { ...options, preset: method as PresetName });
  const { table } = await readTable(test);
  await model.predictAsync(table);
  const seconds = (performance.now() - began) / 1000;
  const { rmse, coverage90, intervalScore90 } = (await model.evaluate(table)).scores as RegressionScores;
  return { method, dataset, seed, rmse, seconds, coverage90, intervalScore90, bytes: model.toBytes().length };
}

function runPeer(method: string, dataset: string): Result {
  const script = join(import.meta.dirname, "peers.py");
  const args = [script, method, join(data, dataset), "--threads", String(flags.threads), "--intervals"];
  const lines = execFileSync(flags.python, args, { encoding: "utf8", stdio: ["ignore", "pipe", "ignore"] });
  return { ...JSON.parse(lines.trim().split("\n").at(-1) ?? ""), seed: 0 };
}

const stored = existsSync(flags.results) ? readFileSync(flags.results, "utf8").trim().split("\n") : [];
const results: Result[] = stored.map((line) => JSON.parse(line));
const datasets = readdirSync(data).filter(
  (name) =>
    existsSync(join(data, name, "info.json")) && infoOf(name).task === "regression" && name.match(flags.only),
);
for (const seed of flags.seeds.split(",").map(Number)) {
  for (const dataset of datasets) {
    for (const method of flags.methods.split(",")) {
      const isPeer = PEERS.includes(method);
      const isDone = results.some(
        (done) => done.method === method && done.dataset === dataset && done.seed === seed,
      );
      if (isDone || (isPeer && seed > 0)) continue;
      const result = isPeer ? runPeer(method, dataset) : await runPreset(method, dataset, seed);
      results.push(result);
      appendFileSync(flags.results, `${JSON.stringify(result)}\n`);
    }
  }
}
console.log(tables(results.filter(({ dataset }) => datasets.includes(dataset))));
