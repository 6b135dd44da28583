/**
 * `trees` beside LightGBM, at LightGBM's default settings. The Python needs `lightgbm` and `numpy`.
 *
 *     pnpm tool tools/bench/trees.ts speed [--rows 100000,1000000] [--threads 2] [--repeats 3] [--python PATH]
 *     pnpm tool tools/bench/trees.ts error FOLDER... [--folds 4] [--threads 2] [--python PATH]
 *
 * Each folder has a `train.csv`, and an `info.json` with its `target`, `task` and `categorical`.
 */
import { execFileSync } from "node:child_process";
import { basename } from "node:path";
import { parseArgs } from "node:util";
import { type Column, createGenerator, type Labelled, mean, quantileOfSorted } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { trees } from "@quantab/trees";
import { startPeer } from "./peer.js";
import { errorOf, readFolds } from "./trees-tables.js";

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    rows: { type: "string", default: "100000,1000000" },
    threads: { type: "string", default: "2" },
    repeats: { type: "string", default: "3" },
    folds: { type: "string", default: "4" },
    python: { type: "string", default: "python3" },
  },
});
const [command, ...folders] = positionals;
const threads = Number(flags.threads);
const PEER = new URL("trees_peer.py", import.meta.url);
const COLUMNS = 50;

/** LightGBM's defaults. */
const EQUAL = {
  ...{ lr: 0.1, leaves: 31, depth: 31, leafRows: 20, leafHessian: 0.001, l2: 0, pathSmoothing: 0, jitter: 0 },
  ...{ rowShare: 1, columnShare: 1, nodeShare: 1, bins: 255, spread: false },
  ...({ growth: "leafwise", thresholds: "best" } as const),
};

interface Cost {
  seconds: number;
  cpuSeconds: number;
  peakMb: number;
}

const median = (values: number[]): number => quantileOfSorted(Float64Array.from(values).sort(), 0.5);
const context = () => ({ engine: createNativeEngine({ threads }), seed: 0, report() {} });

/** As `draw` in the peer: standard normal columns, a smooth function of ten of them, and noise. */
function draw(rows: number): Labelled {
  const generator = createGenerator(rows);
  const normal = (): Float64Array => {
    const values = new Float64Array(rows);
    for (let row = 0; row < rows; row++) values[row] = generator.normal();
    return values;
  };
  const [x, targets] = [Array.from({ length: COLUMNS }, normal), normal()];
  for (let i = 0; i < 5; i++)
    for (let row = 0; row < rows; row++)
      targets[row] += Math.sin(2 * x[i][row]) + 0.5 * x[i][row] * x[i + 5][row];
  const columns = x.map((values, i): Column => ({ name: `x${i}`, kind: "number", values }));
  return { table: { rows, columns }, targets };
}

/** 100 trees from a float64 table in memory, with encoding and binning. The peak is the whole process's. */
async function timeOnce(rows: number): Promise<Cost> {
  const train = draw(rows);
  const [began, before] = [performance.now(), process.cpuUsage()];
  await trees({ ...EQUAL, rounds: 100, patience: 0 }).fit({
    ...context(),
    task: "regression",
    classes: 0,
    train,
  });
  const { user, system } = process.cpuUsage(before);
  const peakMb = (process.resourceUsage().maxRSS * 1024) / 1e6;
  return { seconds: (performance.now() - began) / 1000, cpuSeconds: (user + system) / 1e6, peakMb };
}

async function speed(): Promise<void> {
  const results = [];
  for (const rows of flags.rows.split(",")) {
    const costs: Record<string, Cost[]> = { trees: [], lightgbm: [] };
    for (let repeat = 0; repeat < Number(flags.repeats); repeat++) {
      const own = [
        ...process.execArgv,
        import.meta.filename,
        "once",
        "--rows",
        rows,
        "--threads",
        flags.threads,
      ];
      costs.trees.push(JSON.parse(execFileSync(process.execPath, own, { encoding: "utf8" })));
      const peer = startPeer(flags.python, PEER, [threads], threads);
      costs.lightgbm.push(await peer.ask<Cost>({ rows: Number(rows), columns: COLUMNS }).finally(peer.end));
    }
    for (const [name, runs] of Object.entries(costs)) {
      const of = (key: keyof Cost): number => Number(median(runs.map((run) => run[key])).toPrecision(3));
      results.push({
        rows,
        name,
        seconds: of("seconds"),
        cpuSeconds: of("cpuSeconds"),
        peakMb: of("peakMb"),
      });
    }
  }
  console.table(results);
}

/** Both stop on the same rows, and are scored on others. LightGBM gets the categories' codes and the dates' parts. */
async function error(): Promise<void> {
  const peer = startPeer(flags.python, PEER, [threads], threads);
  const plugin = trees({ ...EQUAL, rounds: 2000, patience: 50 });
  const plain = ({ table, targets }: Labelled) => ({
    targets: [...targets],
    columns: table.columns.map((own) => ({
      kind: own.kind,
      cells: [...(own.kind === "text" ? own.codes : own.values)],
    })),
  });
  const results = [];
  for (const folder of folders) {
    const [ours, theirs]: number[][] = [[], []];
    for (const { test, ...fold } of await readFolds(folder, Number(flags.folds))) {
      const shared = context();
      const predictor = plugin.restore(await plugin.fit({ ...shared, ...fold }), shared);
      ours.push(errorOf(predictor.estimate(test.table, { spread: false }).values, test.targets));
      const parts = [fold.train, fold.validation, test].map(plain);
      theirs.push(errorOf(await peer.ask<number[]>({ classes: fold.classes, parts }), test.targets));
    }
    const [own, lightgbm, ratio] = [mean(ours), mean(theirs), mean(ours) / mean(theirs)].map((value) =>
      Number(value.toPrecision(4)),
    );
    results.push({ table: basename(folder), trees: own, lightgbm, ratio });
  }
  peer.end();
  console.table(results);
  console.log(`Median ratio: ${median(results.map(({ ratio }) => ratio)).toFixed(4)}`);
}

if (command === "once") console.log(JSON.stringify(await timeOnce(Number(flags.rows))));
else if (command === "speed") await speed();
else if (command === "error" && folders.length > 0) await error();
else throw new Error('Say "speed", or "error" and some folders.');
