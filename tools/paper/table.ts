/** Our test errors beside the paper's. */
import { mean } from "@quantab/core";
import { type Entry, keyOf } from "./entries.js";

/** One finished fit: a line of the results file. */
export interface Run {
  readonly key: string;
  readonly seed: number;
  readonly rmse: number;
  readonly seconds: number;
}

/** A figure counts as reproduced within this many of the paper's standard deviations. */
const TOLERANCE = 3;

/**
 * A Markdown table of the entries that have runs, and how many of them miss. The paper's standard deviation is
 * taken as at least `floor` times its mean, since some are rounded to one digit or are small by chance.
 */
export function tabulate(
  entries: readonly Entry[],
  runs: readonly Run[],
  floor: number,
): { markdown: string; compared: number; misses: number } {
  const rows = entries.flatMap((entry) => {
    const { dataset, config, rmseMean, rmseStd } = entry;
    const key = keyOf(entry);
    const own = runs.filter((run) => run.key === key);
    if (own.length === 0) return [];
    const ours = mean(own.map((run) => run.rmse));
    const gap = (ours - rmseMean) / Math.max(rmseStd, floor * rmseMean);
    const missed = !(Math.abs(gap) <= TOLERANCE);
    const shown = `${gap < 0 ? "−" : "+"}${Math.abs(gap).toFixed(1)}`;
    const names = [dataset, config.backbone.name, config.objective.name];
    const figures = [
      `${rmseMean} ± ${rmseStd}`,
      ours.toPrecision(4),
      own.length,
      missed ? `**${shown}**` : shown,
    ];
    return [{ cells: [...names, ...figures], missed }];
  });
  const misses = rows.filter((row) => row.missed).length;
  const table = [
    ["Dataset", "Backbone", "Objective", "Paper", "Quantab", "Seeds", "Gap"],
    ["---", "---", "---", "---:", "---:", "---:", "---:"],
    ...rows.map((row) => row.cells),
  ].map((cells) => `| ${cells.join(" | ")} |`);
  const verdict = `${rows.length - misses} of ${rows.length} lie within ${TOLERANCE} standard deviations.`;
  return { markdown: [...table, "", verdict].join("\n"), compared: rows.length, misses };
}
