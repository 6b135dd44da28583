/**
 * Times `rank` and `report` on stores of 6,000 and 60,000 results, grown once by datasets and once by seeds.
 * The commands run in this process, once untimed, so that loading the code does not flatter the ratio.
 *
 *     pnpm tool tools/analysis/scale.ts
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { quantileOfSorted } from "@quantab/core";
import { compareResults } from "../../packages/evaluation/src/internal.js";
import { renderStudy } from "../../packages/report/src/index.js";
import { studyReportOf } from "../../packages/report/src/internal.js";
import { makeStudy } from "../../packages/study/src/fixtures/records.js";
import { readResults } from "../../packages/study/src/internal.js";
import { writeStudy } from "../../packages/study/src/store.js";

const METHODS = Array.from({ length: 20 }, (_, i) => (i === 0 ? "mlp/mse" : `mlp/loss-${i}`));
const SHAPES = [
  { datasets: 20, seeds: 15 },
  { datasets: 200, seeds: 15 },
  { datasets: 20, seeds: 150 },
];
const COMMANDS = {
  rank: async (folder: string) => compareResults(await readResults([folder], {}), {}),
  report: async (folder: string) =>
    renderStudy(studyReportOf(await readResults([folder], { trials: true }), {})),
};

async function medianSeconds(work: () => Promise<unknown>): Promise<number> {
  await work();
  const times = new Float64Array(3);
  for (const round of times.keys()) {
    const start = performance.now();
    await work();
    times[round] = (performance.now() - start) / 1000;
  }
  return quantileOfSorted(times.sort(), 0.5);
}

console.log("| Results | Datasets | Seeds | `rank` | `report` |\n| --- | --- | --- | --- | --- |");
const smallest: Record<string, number> = {};
for (const { datasets, seeds } of SHAPES) {
  const folder = mkdtempSync(join(tmpdir(), "quantab-scale-"));
  const names = Array.from({ length: datasets }, (_, i) => `set-${i}`);
  // As many trials as results, which `report` reads too.
  writeStudy(folder, makeStudy({ datasets: names, methods: METHODS, seeds, trials: seeds }));
  const cells = [(datasets * seeds * METHODS.length).toLocaleString("en"), datasets, seeds];
  for (const [name, command] of Object.entries(COMMANDS)) {
    const seconds = await medianSeconds(() => command(folder));
    smallest[name] ??= seconds;
    cells.push(`${seconds.toFixed(2)} s (${(seconds / smallest[name]).toFixed(1)}×)`);
  }
  console.log(`| ${cells.join(" | ")} |`);
  rmSync(folder, { recursive: true });
}
