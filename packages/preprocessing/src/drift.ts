/** Finds dates over which the target moves. A random split hides that, and later rows then fall outside their intervals. */
import { createGenerator, type Labelled, takeRows } from "@quantab/core";
import type { TargetRules } from "./target.js";

/** The rows that are drawn from each period. */
const SAMPLE_ROWS = 400;
/** The least squared shift that matters, in variances; and how many times that of chance it must be. */
const LEAST = { shift: 0.1, overChance: 12 };

/** The names of the date columns whose latest fifth has other targets than the rest, by the energy distance. */
export function findDrifts({ table, targets }: Labelled, task: Pick<TargetRules, "distanceAmong">): string[] {
  const order = createGenerator("drift").permutation(table.rows);
  return table.columns.flatMap((column) => {
    if (column.kind !== "date") return [];
    const { values: times } = column;
    const known = times.filter((time) => !Number.isNaN(time)).sort();
    const cut = known[Math.floor(0.8 * known.length)];
    const [early, late] = [
      order.filter((row) => times[row] < cut),
      order.filter((row) => times[row] >= cut),
    ].map((rows) => rows.subarray(0, SAMPLE_ROWS));
    if (Math.min(early.length, late.length) < 10) return [];
    const distance = task.distanceAmong(takeRows(targets, [...early, ...late]));
    const [totals, pairs] = [new Float64Array(3), new Float64Array(3)];
    for (let a = 0; a < early.length + late.length; a++) {
      for (let b = 0; b < a; b++) {
        const lateOnes = Number(a >= early.length) + Number(b >= early.length);
        totals[lateOnes] += distance(a, b);
        pairs[lateOnes]++;
      }
    }
    const [amongEarly, across, amongLate] = totals.map((total, i) => total / pairs[i]);
    const shift = (4 * across) / (amongEarly + amongLate) - 2;
    return shift > Math.max(LEAST.shift, LEAST.overChance * (1 / early.length + 1 / late.length))
      ? column.name
      : [];
  });
}
