/**
 * Times one view of a TabICL regressor on 10 columns, in turns with the official package, and reads the peak memory.
 *
 *     pnpm tool tools/foundation/benchmark.ts CHECKPOINT ROWS [--python PYTHON] [--rounds 3] [--threads 2]
 */
import { parseArgs } from "node:util";
import { type Labelled, quantileOfSorted } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { plainTabicl } from "@quantab/foundation";
import { startPeer } from "../bench/peer.js";
import { drawLabelled } from "../bench/table.js";

const COLUMNS = 10;
const QUERIES = 100;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    python: { type: "string" },
    rounds: { type: "string", default: "3" },
    threads: { type: "string", default: "2" },
  },
});
const [checkpoint, rows] = positionals;

function milliseconds(work: () => unknown): number {
  const start = performance.now();
  work();
  return performance.now() - start;
}

const threads = Number(flags.threads);
const engine = createNativeEngine({ threads });
const estimator = plainTabicl({ checkpoint, views: 1 });
const [train, queries, single] = [Number(rows), QUERIES, 1].map((count) => drawLabelled(count, COLUMNS));
const job = { task: "regression", classes: 0, train, validation: single, seed: 0 } as const;
const fitted = await estimator.fit({ ...job, engine, report: () => undefined });
console.log(fitted.notes.at(-1));

const script = new URL("official.py", import.meta.url);
const official =
  flags.python === undefined
    ? undefined
    : startPeer(flags.python, script, [checkpoint, rows, COLUMNS, QUERIES, threads], threads);
const times = { official: [] as number[], "first call": [] as number[], "one more row": [] as number[] };
let peakKb = 0;
for (let round = 0; round < Number(flags.rounds); round++) {
  if (official) times.official.push(await official.ask<number>({}));
  // A new predictor has compiled nothing and cached nothing.
  const predictor = estimator.restore(fitted, { engine });
  const time = ({ table }: Labelled): number =>
    milliseconds(() => predictor.estimate(table, { spread: false }));
  times["first call"].push(time(queries));
  for (let call = 0; call < 5; call++) times["one more row"].push(time(single));
  peakKb ||= process.resourceUsage().maxRSS;
}
official?.end();

for (const [name, samples] of Object.entries(times).filter(([, found]) => found.length > 0)) {
  const sorted = samples.toSorted((a, b) => a - b);
  const [least, median, most] = [0, 0.5, 1].map((level) => quantileOfSorted(sorted, level).toFixed(0));
  console.log(`${name}: ${median} ms (${least} to ${most})`);
}
console.log(`peak of one fit and its predictions: ${((peakKb * 1024) / 1e6).toFixed(0)} MB`);
