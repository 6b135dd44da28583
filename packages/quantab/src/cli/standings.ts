/** The work of `quantab rank`. */
import type { Comparison, Standing } from "@quantab/evaluation/comparison";
import { compareResults, type RankOptions } from "@quantab/evaluation/internal";
import { readResults } from "@quantab/study/internal";
import type { TableFlags } from "./flags.js";
import { aligned, print, printJson, printWarnings } from "./print.js";

export interface RankFlags extends RankOptions, TableFlags {
  readonly ensembles?: boolean;
}

export async function runRank(
  paths: readonly string[],
  flags: RankFlags & { readonly json?: boolean; readonly details?: boolean },
): Promise<void> {
  const sources = await readResults(paths, flags);
  const ofSources = sources.flatMap((source) => source.warnings);
  printWarnings(ofSources);
  const comparison = compareResults(sources, flags);
  printWarnings(comparison.warnings);
  if (flags.details) printJson({ ...comparison, warnings: [...ofSources, ...comparison.warnings] });
  else if (flags.json) printJson(comparison.standings.map(briefly));
  else print(...describe(comparison));
}

function briefly({ method, meanRank, medianGainPercent, wins, ties, losses, elo }: Standing): object {
  return { objective: method, meanRank, medianGainPercent, wins, ties, losses, elo };
}

/** With a sign, unless it rounds to 0. */
export function signed(value: number, decimals: number): string {
  const digits = { minimumFractionDigits: decimals, maximumFractionDigits: decimals };
  return value.toLocaleString("en", { ...digits, signDisplay: "exceptZero", useGrouping: false });
}

/** The lines of a table whose first `left` columns are set to the left, and the others to the right. */
export function tabulate(rows: readonly (readonly string[])[], left: number): string[] {
  const widths = rows[0].map((_, i) => rows.reduce((most, row) => Math.max(most, row[i].length), 0));
  return aligned(rows.map((row) => row.map((cell, i) => (i < left ? cell : cell.padStart(widths[i])))));
}

function describe({ baseline, datasets, standings }: Comparison): string[] {
  const rows = standings.map((standing) => [
    standing.method,
    standing.meanRank.toFixed(2),
    signed(standing.medianGainPercent, 2),
    `${standing.wins}/${standing.ties}/${standing.losses}`,
    standing.normalisedScore.toFixed(3),
    standing.eloBounded ? standing.elo.toFixed(0) : "-",
    standing.eloIntervalBounded ? standing.eloInterval.map((end) => end.toFixed(0)).join(" to ") : "no bound",
    signed(standing.changePercent, 2),
    standing.changeInterval.map((end) => signed(end, 1)).join(" to "),
  ]);
  return [
    `Against ${baseline}, on ${datasets.length} ${datasets.length === 1 ? "dataset" : "datasets"}:`,
    ...tabulate(
      [["method", "rank", "gain %", "W/T/L", "score", "Elo", "95%", "change %", "95%"], ...rows],
      1,
    ),
  ];
}
