/** The work of `quantab rank`. */
import type { Comparison, Rating, Standing } from "@quantab/evaluation/comparison";
import { compareResults, describeSources, type RankOptions } from "@quantab/evaluation/internal";
import { readField, readResults } from "@quantab/study/internal";
import type { TableFlags } from "./flags.js";
import { aligned, figure, print, printJson, printWarnings } from "./print.js";

export interface RankFlags extends RankOptions, TableFlags {
  readonly ensembles?: boolean;
  readonly field?: string;
}

export async function runRank(
  paths: readonly string[],
  flags: RankFlags & { readonly json?: boolean; readonly details?: boolean },
): Promise<void> {
  const sources = await readResults(paths, flags);
  const ofSources = sources.flatMap((source) => source.warnings);
  printWarnings(ofSources);
  const comparison = compareResults(sources, { ...flags, references: await readField(flags.field) });
  printWarnings(comparison.warnings);
  if (flags.details) printJson({ ...comparison, warnings: [...ofSources, ...comparison.warnings] });
  else if (flags.json) printJson(comparison.standings.map(briefly));
  else print(...describeSources(sources), ...describe(comparison), ...describeField(comparison));
}

function briefly({
  method,
  meanRank,
  medianGainPercent,
  wins,
  ties,
  losses,
  elo,
  inField,
}: Standing): object {
  return { objective: method, meanRank, medianGainPercent, wins, ties, losses, elo, inField };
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

/** A lone method has no rank or gain to speak of. */
function describeErrors({ method, results }: Standing): string[] {
  const rows = results.map(({ dataset, error, deviation }) => [dataset, figure(error), figure(deviation)]);
  return [
    `The test error of ${method}, with its standard deviation over seeds:`,
    ...tabulate([["dataset", "error", "±"], ...rows], 1),
  ];
}

function describe({ baseline, datasets, standings }: Comparison): string[] {
  if (standings.length === 1) return describeErrors(standings[0]);
  const rows = standings.map((standing) => [
    standing.method,
    standing.meanRank.toFixed(2),
    signed(standing.medianGainPercent, 2),
    `${standing.wins}/${standing.ties}/${standing.losses}`,
    standing.normalisedScore.toFixed(3),
    ...showRating(standing),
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

function showRating({ elo, eloBounded, eloInterval, eloIntervalBounded }: Rating): string[] {
  return [
    eloBounded ? elo.toFixed(0) : "-",
    eloIntervalBounded ? eloInterval.map((end) => end.toFixed(0)).join(" to ") : "no bound",
  ];
}

function describeField({ field, standings }: Comparison): string[] {
  if (!field) return [];
  const rows = standings
    .flatMap(({ method, inField }) => (inField ? { method, ...inField } : []))
    .sort((a, b) => b.elo - a.elo)
    .map(({ method, place, normalisedScore, eloGain, over = "-", ...rating }) => [
      ...[method, `${place}`, normalisedScore.toFixed(3), ...showRating(rating)],
      ...[eloGain === undefined ? "-" : signed(eloGain, 0), over],
    ]);
  return [
    "",
    `Each alone among the ${field.entries} entries of ${field.name}, on ${field.cells} cells, with ${field.anchor} at 1000:`,
    ...tabulate([["method", "place", "score", "Elo", "95%", "Elo gain", "over"], ...rows], 1),
  ];
}
