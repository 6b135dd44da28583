/**
 * Times the prediction of 1,000 rows by blockwise retrieval, from a source of 10,000 rows and from one of 100,000.
 *
 *     pnpm tool tools/test-time/retrieval.ts CHECKPOINT [BLOCK_ROWS]
 */
import { createNativeEngine } from "@quantab/engine-native";
import { tabicl } from "@quantab/test-time";
import { drawLabelled } from "../bench/table.js";

const COLUMNS = 10;
const [checkpoint, blockRows = "5000"] = process.argv.slice(2);
const engine = createNativeEngine({ threads: 2 });
const recipe = { context: "attention", blockRows: Number(blockRows), views: 1, guard: false } as const;
const estimator = tabicl({ checkpoint, ...recipe });
const [validation, queries] = [200, 1000].map((rows) => drawLabelled(rows, COLUMNS));

for (const rows of [10_000, 100_000]) {
  const base = { task: "regression", classes: 0, train: drawLabelled(rows, COLUMNS), validation } as const;
  const fitted = await estimator.fit({ ...base, seed: 0, engine, report: () => undefined });
  const predictor = estimator.restore(fitted, { engine });
  const began = performance.now();
  await predictor.estimateAsync(queries.table, { spread: false });
  const [seconds, peak] = [(performance.now() - began) / 1000, process.resourceUsage().maxRSS / 976.5625];
  console.log(`${rows} rows: ${seconds.toFixed(1)} s, peak ${peak.toFixed(0)} MB`);
}
