/**
 * Fits presets and their peers to raw tables, one fit at a time, and prints the comparison. A peer that is not among
 * the methods has its errors taken from peers.csv. Results are appended to a file, and a run that it already holds is
 * not repeated.
 *
 *     pnpm build && pnpm exec tsx tools/presets/real-tables.ts TABLES --results results.jsonl --python venv/bin/python
 */
import { execFileSync } from "node:child_process";
import { appendFileSync, existsSync, mkdirSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "@quantab/datasets";
import { program } from "commander";
import { fit, type PresetName } from "quantab";
import { type Info, PEERS, type Result, standings } from "./standings.js";

const flags = program
  .argument("<tables>", "a folder of tables, each with train.csv, test.csv and info.json")
  .requiredOption("--results <file>", "JSON Lines")
  .option("--methods <a,b>", "peers and presets", "catboost,autogluon,fast,default")
  .option("--only <pattern>", "tables whose name matches", ".")
  .option("--models <folder>", "keeps each preset's models there, as PRESET/TABLE.quantab")
  .option("--threads <n>", "for every method", Number, 2)
  .option("--python <path>", "with catboost and autogluon.tabular", "python3")
  .parse()
  .opts();
const [folder] = program.args;
const methods: string[] = flags.methods.split(",");
const linesOf = (path: string): string[] =>
  existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];

/** It is told the categories and the time, and finds the text itself. */
async function runPreset(method: string, { table, task, target, time, categorical }: Info): Promise<Result> {
  const began = performance.now();
  const model = await fit(join(folder, table, "train.csv"), {
    ...{ task, target, categorical, time: time ?? undefined },
    ...{ preset: method as PresetName, threads: flags.threads },
  });
  const { scores } = await model.evaluate((await readTable(join(folder, table, "test.csv"))).table);
  const seconds = (performance.now() - began) / 1000;
  if (flags.models) {
    mkdirSync(join(flags.models, method), { recursive: true });
    await model.save(join(flags.models, method, `${table}.quantab`));
  }
  const own =
    "rmse" in scores
      ? { error: scores.rmse, coverage: scores.coverage90, intervalScore: scores.intervalScore90 }
      : { error: scores.logLoss, coverage: scores.setCoverage90 };
  const warnings = model.warnings.map(({ code }) => code);
  return { table, method, ...own, seconds, bytes: model.toBytes().length, warnings };
}

function runPeer(method: string, { table }: Info): Result {
  const script = join(import.meta.dirname, "real_peers.py");
  const args = [script, method, join(folder, table), "--threads", String(flags.threads)];
  const lines = execFileSync(flags.python, args, { encoding: "utf8", stdio: ["ignore", "pipe", "inherit"] });
  return { table, method, ...JSON.parse(lines.trim().split("\n").at(-1) ?? "") };
}

const infos = readdirSync(folder)
  .filter((table) => existsSync(join(folder, table, "info.json")) && table.match(flags.only))
  .map((table): Info => ({ ...JSON.parse(readFileSync(join(folder, table, "info.json"), "utf8")), table }));
const results: Result[] = linesOf(flags.results).map((line) => JSON.parse(line));
for (const info of infos) {
  for (const method of methods) {
    if (results.some((done) => done.table === info.table && done.method === method)) continue;
    const result = method in PEERS ? runPeer(method, info) : await runPreset(method, info);
    results.push(result);
    appendFileSync(flags.results, `${JSON.stringify(result)}\n`);
  }
}

const published = linesOf(join(import.meta.dirname, "peers.csv"))
  .map((line) => line.split(","))
  .filter(([, method]) => method in PEERS && !methods.includes(method))
  .map(([table, method, error]): Result => ({ table, method, error: Number(error) }));
console.log(standings(infos, [...published, ...results.filter(({ method }) => methods.includes(method))]));
