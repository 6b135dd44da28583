/**
 * Times a `fast` fit on the wasm engine beside the native one held to SSE2 or NEON, and beside TensorFlow.js. Each fit is
 * a command of its own, so starting workers and compiling the module count.
 *
 *     pnpm build && pnpm tool tools/bench/wasm.ts TABLES --only "yeast|abalone"
 */
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { program } from "commander";
import { QUANTAB, secondsOf } from "./command.js";
import { median } from "./turns.js";

const flags = program
  .argument("<tables>", "a folder of tables, each with train.csv and info.json")
  .option("--only <pattern>", "tables whose name matches", ".")
  .option("--turns <n>", "fits on each of our engines; TensorFlow.js has one", Number, 3)
  .parse()
  .opts();
const [folder] = program.args;
const scratch = mkdtempSync(join(tmpdir(), "quantab-"));
process.env.QUANTAB_INSTRUCTION_SET = "baseline";

const OURS: [engine: string, threads: number][] = [
  ["native", 1],
  ["wasm", 1],
  ["wasm", 2],
];

console.log(
  "| Table | `baseline`, 1 thread | `wasm`, 1 | Ratio | `wasm`, 2 | `tfjs-wasm` | Ratio |\n|-|-:|-:|-:|-:|-:|-:|",
);
for (const table of readdirSync(folder).filter((name) => name.match(flags.only))) {
  const info = join(folder, table, "info.json");
  if (!existsSync(info)) continue;
  const { target, task } = JSON.parse(readFileSync(info, "utf8"));
  const fit = [
    QUANTAB,
    "fit",
    join(folder, table, "train.csv"),
    "--target",
    target,
    "--task",
    task,
    "--preset",
    "fast",
  ];
  const time = (engine: string, threads: number): number =>
    secondsOf([
      ...fit,
      "--engine",
      engine,
      "--threads",
      String(threads),
      "--out",
      join(scratch, "model.quantab"),
    ]);
  const turns = Array.from({ length: flags.turns }, () => OURS.map((side) => time(...side)));
  const [native, one, two] = OURS.map((_, side) => median(turns.map((turn) => turn[side])));
  const tfjs = time("tfjs-wasm", 2);
  const [s, ratio] = [
    (value: number): string => `${value.toFixed(1)} s`,
    (value: number): string => value.toFixed(2),
  ];
  console.log(
    `| ${[table, s(native), s(one), ratio(one / native), s(two), s(tfjs), ratio(tfjs / two)].join(" | ")} |`,
  );
}
rmSync(scratch, { recursive: true });
