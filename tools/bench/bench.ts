/** Times Quantab beside PyTorch, and prints the table of docs/performance.md. */
import { cpus } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import { quantileOfSorted } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { Argument, Command } from "commander";
import { loadAddon } from "../../packages/engine-native/src/addon.js";
import { CASES, type Case } from "./cases.js";
import { timeFit } from "./fit.js";
import { measurePeak } from "./peak.js";
import { startPyTorch } from "./pytorch.js";
import { prepareStep } from "./step.js";

/** Rows that steps draw their batches from. */
const ROWS = 4096;
/** After a turn, its threads spin for a while before they sleep. */
const PAUSE_MS = 20;

const command = new Command("pnpm tool tools/bench/bench.ts")
  .addArgument(new Argument("[cases...]", "all by default").choices(CASES.map(({ name }) => name)))
  .option("--python <path>", "a Python with torch, tabm and pytabkit", "python3")
  .option("--threads <count>", "for each side", Number, 2)
  .option("--turns <count>", "of each side; the table gives medians", Number, 7)
  .option("--avx2", "hold both sides to AVX2")
  .option("--fit", "time epochs of fit, with validation, in place of bare steps")
  .parse();
const options = command.opts<{ python: string; threads: number; turns: number; avx2?: true; fit?: true }>();
const { threads, turns } = options;

const bfloat16 = loadAddon().prefersBfloat16();
const engine = createNativeEngine({ threads, bfloat16, instructionSet: options.avx2 && "avx2" });
const [peak, newtonSchulzPeak] = [false, bfloat16].map(
  (low) => threads * measurePeak(engine.instructionSet, low),
);
const pytorch = startPyTorch(options.python, threads, options.avx2 ?? false);

const median = (values: readonly number[]): number => quantileOfSorted(Float64Array.from(values).sort(), 0.5);
const printRow = (cells: readonly (string | number)[]): void => console.log(`| ${cells.join(" | ")} |`);

async function measure(example: Case): Promise<{ cells: (string | number)[]; version: string }> {
  const stepper = await prepareStep(example, engine, ROWS);
  const { products, newtonSchulz } = stepper.arithmetic;
  const leastMs = products / peak + newtonSchulz / newtonSchulzPeak;
  // An epoch of `fit` is longer than a turn, and validates on a quarter of its rows, as the paper's splits do.
  const steps = example.steps * (options.fit ? 4 : 1);
  const validationRows = options.fit ? Math.ceil((steps * Number(example.config.training.batchSize)) / 4) : 0;

  const { version, dtype } = await pytorch.prepare(example, Math.max(ROWS, validationRows));
  const ours = options.fit ? await timeFit(example, engine, { steps, validationRows, epochs: turns }) : [];
  const theirs: number[] = [];
  while (theirs.length < turns) {
    await sleep(PAUSE_MS);
    if (!options.fit) ours.push(await stepper.time());
    theirs.push(await pytorch.time(steps, validationRows));
  }
  stepper.dispose();

  const [ourMs, theirMs] = [median(ours), median(theirs)];
  const cells = [
    `\`${example.name}\``,
    `${theirMs.toPrecision(3)}${dtype === "bfloat16" ? "†" : ""}`,
    ourMs.toPrecision(3),
    (theirMs / ourMs).toFixed(2),
    ...(options.fit || options.avx2 ? [] : [example.target]),
    ...(options.fit ? [] : [`${Math.round((100 * leastMs) / ourMs)}%`]),
  ];
  return { cells, version };
}

const headings = [
  ...["Case", "PyTorch (ms)", "Quantab (ms)", "Ratio"],
  ...(options.fit || options.avx2 ? [] : ["Aim"]),
  ...(options.fit ? [] : ["Share of peak"]),
];
printRow(headings);
printRow(headings.map(() => "---"));
try {
  let version = "";
  for (const example of CASES.filter(
    ({ name }) => command.args.length === 0 || command.args.includes(name),
  )) {
    const measured = await measure(example);
    printRow(measured.cells);
    version = measured.version;
  }
  const [float32, low] = [peak, newtonSchulzPeak].map((perMs) => Math.round(perMs / 1e6));
  console.log(
    `\n${cpus()[0].model}, ${engine.instructionSet}, ${threads} threads, PyTorch ${version} († in bfloat16).\n` +
      `Peak: ${float32} GFLOP/s, and ${low} in the type of our Newton-Schulz.`,
  );
} finally {
  pytorch.end();
}
