/** From a list of scores, which may have holes, to a full grid. Axes: D datasets, S splits, M methods. */
import { DataError, listNames, type Warning } from "@quantab/core";
import { cellKey, checkScore, describeCell, groupBy, type Score } from "./scores.js";
import type { Measured } from "./tiers.js";

/**
 * What becomes of a cell in which some method has no result.
 * - `worst`: that method takes the cell's worst result, as in Appendix A of Rudenko et al.
 * - `drop`: the cell is left out for every method.
 */
export type MissingRule = "worst" | "drop";

/** A result, or the stand-in for one. */
export interface Entry extends Measured {
  readonly filled: boolean;
}

interface Hole {
  readonly method: string;
  readonly cell: string;
}

export interface Grid {
  /** Sorted, so that the order of the scores decides nothing. */
  readonly datasets: readonly string[];
  /** [D][S][M] */
  readonly entries: readonly Entry[][][];
  /** What was filled in, and what was left out. */
  readonly warnings: readonly Warning[];
}

/** Arranges the scores of `methods`. A cell without the baseline is left out under either rule. */
export function buildGrid(
  scores: readonly Score[],
  methods: readonly string[],
  baseline: string,
  rule: MissingRule,
): Grid {
  const kept = new Map<string, Entry[][]>();
  const dropped: string[] = [];
  const holes: Hole[] = [];
  const cells = [...groupBy(scores, cellKey)].sort(([a], [b]) => (a < b ? -1 : 1));
  for (const [, cell] of cells) {
    const results = resultsByMethod(cell);
    const absent = methods.filter((method) => !results.has(method));
    if (!results.has(baseline) || (rule === "drop" && absent.length > 0)) {
      dropped.push(describeCell(cell[0]));
      continue;
    }
    for (const method of absent) holes.push({ method, cell: describeCell(cell[0]) });
    const worst = [...results.values()].sort((a, b) => b.error - a.error || b.deviation - a.deviation)[0];
    const splits = kept.get(cell[0].dataset) ?? [];
    splits.push(methods.map((method) => results.get(method) ?? { ...worst, filled: true }));
    kept.set(cell[0].dataset, splits);
  }

  const lacking = rule === "drop" ? "some method" : `the baseline "${baseline}"`;
  if (kept.size === 0) {
    throw new DataError(`There is nothing to compare: on every dataset, ${lacking} has no result.`, {
      code: "no_results",
    });
  }
  const warnings = describeHoles(holes);
  if (dropped.length > 0) {
    const message = `Left out, because ${lacking} has no result there: ${listNames(dropped, 5)}.`;
    warnings.push({ code: "dropped_datasets", message });
  }
  return { datasets: [...kept.keys()], entries: [...kept.values()], warnings };
}

/** Methods that lack the same cells share a warning. */
function describeHoles(holes: readonly Hole[]): Warning[] {
  const lacks = [...groupBy(holes, (hole) => hole.method)].map(([method, own]) => ({
    method,
    cells: own.map((hole) => hole.cell),
  }));
  return [...groupBy(lacks, ({ cells }) => JSON.stringify(cells)).values()].map((alike) => {
    const who = listNames(alike.map(({ method }) => method));
    const message = `No result for ${who} on ${listNames(alike[0].cells, 5)}: the worst method's stands in.`;
    return { code: "filled_results", message };
  });
}

function resultsByMethod(cell: readonly Score[]): Map<string, Entry> {
  const results = new Map<string, Entry>();
  for (const [method, [score, repeat]] of groupBy(cell, (score) => score.method)) {
    if (repeat) {
      throw new DataError(
        `"${method}" has more than one result on "${describeCell(score)}". Keep one, or give each a name of its own.`,
        { code: "repeated_score", method, dataset: score.dataset },
      );
    }
    checkScore(score);
    const { error, deviation = 0 } = score;
    if (error !== null) results.set(method, { error, deviation, filled: false });
  }
  return results;
}
