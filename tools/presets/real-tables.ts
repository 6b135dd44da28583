/**
 * Fits presets to raw tables, one fit at a time, and prints their test errors beside the peers' of peers.csv.
 * Results are appended to a file, and a run that it already holds is not repeated.
 *
 *     pnpm tool tools/presets/real-tables.ts TABLES --results results.jsonl --suite classification
 */
import { appendFileSync, existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { mean, quantileOfSorted, type Task } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { program } from "commander";
import { fit, type PresetName } from "quantab";

interface Info {
  readonly suite: string;
  readonly task: Task;
  readonly target: string;
  readonly time: string | null;
  readonly categorical: string[];
}

interface Result {
  readonly table: string;
  readonly preset: string;
  readonly rows: number;
  /** The RMSE, or the log loss. */
  readonly error: number;
  /** Of the 90% intervals or sets. */
  readonly coverage?: number;
  readonly seconds: number;
  readonly processorSeconds: number;
  readonly bytes: number;
  readonly warnings: string[];
}

const flags = program
  .argument("<tables>", "a folder of tables, each with train.csv, test.csv and info.json")
  .requiredOption("--results <file>", "JSON Lines")
  .option("--preset <name>", "the preset", "default")
  .option("--suite <pattern>", "tables whose suite matches", ".")
  .option("--only <pattern>", "tables whose name matches", ".")
  .option("--threads <n>", "for each fit", Number, 2)
  .parse()
  .opts();
const [folder] = program.args;
const infoOf = (table: string): Info => JSON.parse(readFileSync(join(folder, table, "info.json"), "utf8"));
const linesOf = (path: string): string[] =>
  existsSync(path) ? readFileSync(path, "utf8").trim().split("\n") : [];

async function run(table: string): Promise<Result> {
  const { task, target, time, categorical } = infoOf(table);
  const [began, used] = [performance.now(), process.cpuUsage()];
  const model = await fit(join(folder, table, "train.csv"), {
    ...{ task, target, categorical, time: time ?? undefined },
    ...{ preset: flags.preset as PresetName, threads: flags.threads },
  });
  const [seconds, { user, system }] = [(performance.now() - began) / 1000, process.cpuUsage(used)];
  const { scores } = await model.evaluate((await readTable(join(folder, table, "test.csv"))).table);
  const [error, coverage] =
    "rmse" in scores ? [scores.rmse, scores.coverage90] : [scores.logLoss, scores.setCoverage90];
  return {
    ...{ table, preset: flags.preset, rows: model.summary.rows, error, coverage, seconds },
    ...{ processorSeconds: (user + system) / 1e6, bytes: model.toBytes().length },
    warnings: model.warnings.map(({ code }) => code),
  };
}

const stored: Result[] = linesOf(flags.results).map((line) => JSON.parse(line));
const results: Result[] = [];
for (const table of readdirSync(folder).filter((name) => existsSync(join(folder, name, "info.json")))) {
  if (!table.match(flags.only) || !infoOf(table).suite.match(flags.suite)) continue;
  const done = stored.find((result) => result.table === table && result.preset === flags.preset);
  results.push(done ?? (await run(table)));
  if (!done) appendFileSync(flags.results, `${JSON.stringify(results.at(-1))}\n`);
}

const peers = linesOf(join(import.meta.dirname, "peers.csv")).map((line) => line.split(","));
const peerError = (table: string, peer: string): number =>
  Number(peers.find(([a, b]) => a === table && b === peer)?.[2]);
const gain = ({ table, error }: Result, peer: string): number => 100 * (1 - error / peerError(table, peer));
const signed = (value: number): string => `${value < 0 ? "−" : "+"}${Math.abs(value).toFixed(1)}%`;
const figure = (value: number): string =>
  value < 1000 ? value.toPrecision(4) : Math.round(value).toLocaleString("en");

console.log(`| Table | Rows | CatBoost | AutoGluon | \`${flags.preset}\` | Gain over CatBoost | Covered |`);
console.log(`| --- |${" ---: |".repeat(6)}`);
for (const result of results) {
  const { table, rows, error, coverage } = result;
  const errors = [peerError(table, "catboost"), peerError(table, "autogluon"), error].map(figure);
  const name = infoOf(table).time ? `${table}, on later rows` : table;
  console.log(
    `| ${[name, rows.toLocaleString("en"), ...errors, signed(gain(result, "catboost")), coverage?.toFixed(2)].join(" | ")} |`,
  );
}
for (const peer of ["catboost", "autogluon"]) {
  const gains = Float64Array.from(results, (result) => gain(result, peer)).sort();
  const wins = gains.filter((value) => value > 0).length;
  console.log(
    `\nLower error than ${peer} on ${wins} of ${gains.length}, by a median of ${signed(quantileOfSorted(gains, 0.5))}.`,
  );
}
const independent = results.filter(({ table }) => !infoOf(table).time);
console.log(
  `\nMean coverage of independent rows: ${mean(independent.map(({ coverage = NaN }) => coverage)).toFixed(3)}.`,
);
