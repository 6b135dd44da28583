/**
 * Times a DiagScale step of a TabICL regressor, on 2 views of 1,000 rows and 10 columns, in turns with PyTorch.
 *
 *     pnpm tool tools/test-time/step.ts CHECKPOINT PYTHON
 */
import { createGenerator, quantileOfSorted } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { openPretrained, tabiclFamily } from "@quantab/foundation/internal";
import { startAdapter } from "../../packages/test-time/src/adaptation/adapters.js";
import { batchesOf, drawEpisode } from "../../packages/test-time/src/adaptation/episodes.js";
import { Stepper } from "../../packages/test-time/src/adaptation/step.js";
import type { Holdout } from "../../packages/test-time/src/rows.js";
import { startPeer } from "../bench/peer.js";
import { drawLabelled } from "../bench/table.js";

const [ROWS, COLUMNS, THREADS, TURNS] = [1000, 10, 2, 4];
const [checkpoint, python] = process.argv.slice(2);

const engine = createNativeEngine({ threads: THREADS });
const opened = openPretrained(tabiclFamily, checkpoint, 0);
const host = { ...opened, classes: 0, seed: 0, memoryLimitMb: 0, engine, runner: opened.start(engine) };
const stepper = new Stepper(host, startAdapter(host, { adapt: "diagscale", branch: "both" }), 3e-2);
const [source, generator] = [drawLabelled(ROWS, COLUMNS), createGenerator(0)];

type Cost = [milliseconds: number, peakBytes: number];

async function ourStep(): Promise<Cost> {
  const began = performance.now();
  await stepper.step(batchesOf(host, drawEpisode(host, source, ROWS, generator) as Holdout), 1);
  return [performance.now() - began, 1024 * process.resourceUsage().maxRSS];
}

const script = new URL("diagscale.py", import.meta.url);
const peers = [1, 0].map((recompute) =>
  startPeer(python, script, ["time", checkpoint, ROWS, COLUMNS, THREADS, recompute], THREADS),
);
const sides: [string, () => Promise<Cost>][] = [
  ["Quantab", ourStep],
  ["PyTorch, recomputing blocks", () => peers[0].ask<Cost>({})],
  ["PyTorch, keeping every activation", () => peers[1].ask<Cost>({})],
];
const costs = sides.map((): Cost[] => []);
for (let turn = 0; turn < TURNS; turn++) {
  for (const [side, [, step]] of sides.entries()) costs[side].push(await step());
}
for (const peer of peers) peer.end();

for (const [side, [name]] of sides.entries()) {
  // The first turn compiles, or warms up.
  const times = Float64Array.from(costs[side].slice(1), ([ms]) => ms / 1000).sort();
  const peak = costs[side][TURNS - 1][1] / 1e9;
  console.log(`${name}: ${quantileOfSorted(times, 0.5).toFixed(2)} s a step, peak ${peak.toFixed(2)} GB`);
}
