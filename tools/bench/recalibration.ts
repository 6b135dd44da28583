/**
 * Recalibrates a model on the earlier half of a table's rows, and scores the later half before and after.
 *
 *     pnpm tool tools/bench/recalibration.ts MODEL TEST TIME
 */
import { readFileSync } from "node:fs";
import { selectRows } from "@quantab/core";
import { readTable } from "@quantab/datasets";
import { findColumn, readTimes } from "@quantab/preprocessing";
import { loadModel } from "quantab";

const [path, data, time] = process.argv.slice(2);
const model = loadModel(readFileSync(path));
const { table } = await readTable(data);
const times = readTimes(findColumn(table, time, "time"), []);
const order = [...times.keys()].sort((a, b) => times[a] - times[b]);
const [recent, later] = [order.slice(0, order.length >> 1), order.slice(order.length >> 1)].map((rows) =>
  selectRows(table, rows),
);

const began = performance.now();
const recalibrated = await model.recalibrate(recent);
console.log(`Recalibrated on ${recent.rows} rows in ${((performance.now() - began) / 1000).toFixed(1)} s.`);
console.table({
  before: (await model.evaluate(later)).scores,
  after: (await recalibrated.evaluate(later)).scores,
});
