/** Fits the paper's tuned configurations, and prints our test RMSE beside theirs. See docs/reproduction.md. */
import { appendFileSync, existsSync, mkdirSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { unknownName } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { rmse } from "@quantab/evaluation";
import { findColumn, readNumbers } from "@quantab/preprocessing";
import { Command, InvalidArgumentError } from "commander";
import { fit } from "quantab";
import { cheapestOf, costOf, type Entry, keyOf } from "./entries.js";
import { type Run, tabulate } from "./table.js";

interface Flags {
  readonly dataset?: string[];
  readonly backbone?: string[];
  readonly objective?: string[];
  readonly cheapest?: boolean;
  readonly seeds: number;
  readonly minutes?: number;
  readonly threads?: number;
  readonly floor: number;
  readonly results: string;
}

/** The share of entries that may miss before the exit status is 1. */
const MISSES_ALLOWED = 0.1;

async function testError(entry: Entry, folder: string, seed: number, threads?: number): Promise<number> {
  const path = (file: string): string => join(folder, entry.dataset, file);
  const { target, categorical } = JSON.parse(readFileSync(path("info.json"), "utf8"));
  const options = { ...entry.config, target, categorical, validation: path("val.csv"), seed, threads };
  const model = await fit(path("train.csv"), options);
  const { table } = await readTable(path("test.csv"));
  return rmse(model.predict(table), readNumbers(findColumn(table, target, "target"), "target"));
}

function select(entries: readonly Entry[], flags: Flags): Entry[] {
  let kept = [...entries];
  for (const kind of ["dataset", "backbone", "objective"] as const) {
    const nameOf = (entry: Entry): string => (kind === "dataset" ? entry.dataset : entry.config[kind].name);
    const names = [...new Set(entries.map(nameOf))];
    const wanted = flags[kind] ?? names;
    for (const name of wanted) if (!names.includes(name)) throw unknownName(kind, name, names);
    kept = kept.filter((entry) => wanted.includes(nameOf(entry)));
  }
  return kept;
}

async function reproduce(folder: string, configurations: string, flags: Flags): Promise<void> {
  const selected = select(JSON.parse(readFileSync(configurations, "utf8")), flags);
  const lines = (path: string): string[] => readFileSync(path, "utf8").split("\n").filter(Boolean);
  const costs = new Map(
    selected.map((entry) => [entry, costOf(entry, lines(join(folder, entry.dataset, "train.csv")).length)]),
  );
  const sorted = [...costs].sort(([, a], [, b]) => a - b).map(([entry]) => entry);
  const due = flags.cheapest ? cheapestOf(sorted) : sorted;

  mkdirSync(dirname(flags.results), { recursive: true });
  const runs: Run[] = existsSync(flags.results) ? lines(flags.results).map((line) => JSON.parse(line)) : [];
  const deadline = performance.now() + 60_000 * (flags.minutes ?? Infinity);
  for (const entry of due) {
    const key = keyOf(entry);
    for (let seed = 0; seed < flags.seeds && performance.now() < deadline; seed++) {
      if (runs.some((run) => run.key === key && run.seed === seed)) continue;
      const label = `${entry.dataset}, ${entry.config.backbone.name}, ${entry.config.objective.name}, seed ${seed}`;
      const start = performance.now();
      const error = await testError(entry, folder, seed, flags.threads);
      const run = { key, seed, rmse: error, seconds: Math.round(performance.now() - start) / 1000 };
      runs.push(run);
      appendFileSync(flags.results, `${JSON.stringify({ label, ...run })}\n`);
      console.error(`${label}: ${error.toPrecision(4)} against ${entry.rmseMean}, in ${run.seconds} s`);
    }
  }

  const shown = selected.filter((entry) => due.includes(entry));
  const counted = runs.filter((run) => run.seed < flags.seeds);
  const { markdown, compared, misses } = tabulate(shown, counted, flags.floor);
  console.log(markdown);
  if (compared === 0 || misses > MISSES_ALLOWED * compared) process.exitCode = 1;
}

function amount(text: string): number {
  if (!(Number.parseFloat(text) >= 0)) throw new InvalidArgumentError("It must be a number, at least 0.");
  return Number.parseFloat(text);
}

const list = (text: string): string[] => text.split(",");

await new Command("reproduce")
  .description("Fits tuned configurations, cheapest first. Run it again, and it resumes.")
  .argument("<data>", "a folder with DATASET/{train.csv,val.csv,test.csv,info.json}")
  .argument("<configurations>", "a file like tools/paper/tuned.json")
  .option("--dataset <names>", "only these datasets, separated by commas", list)
  .option("--backbone <names>", "only these backbones", list)
  .option("--objective <names>", "only these objectives", list)
  .option("--cheapest", "only the cheapest entry for each objective and for each backbone")
  .option("--seeds <count>", "seeds for each entry, counted from 0", amount, 1)
  .option("--minutes <count>", "start no fit after this long; 0 only prints the table", amount)
  .option("--threads <count>", "threads for each fit", amount)
  .option("--floor <share>", "the least standard deviation, as a share of the paper's mean", amount, 0.01)
  .option("--results <file>", "where finished fits are kept", ".cache/reproduction.jsonl")
  .action(reproduce)
  .parseAsync()
  .catch((error: Error) => {
    console.error(error.message);
    process.exitCode = 2;
  });
