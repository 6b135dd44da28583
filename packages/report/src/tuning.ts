/** How quickly each method's searches close in on their best. */
import * as Plot from "@observablehq/plot";
import { quantileOfSorted } from "@quantab/core";
import { COLOUR, chart, charts, countingAxis } from "./chart.js";
import { counted } from "./format.js";
import { html, type Markup } from "./html.js";

/** A method's hyperparameter searches, one for each split of each dataset. */
export interface Tuning {
  /** The method's name. */
  readonly method: string;
  /** For each search, the validation error of each trial in order; null where a trial diverged or failed. */
  readonly searches: readonly (readonly (number | null)[])[];
}

/**
 * After some trials, the quartiles over searches of how far the best error so far is above the last, in
 * percent.
 */
interface Gap {
  readonly trials: number;
  readonly low: number;
  readonly median: number;
  readonly high: number;
}

export function tuningBody(tunings: readonly Tuning[]): Markup {
  if (tunings.every(({ searches }) => searches.length === 1)) return charts(tunings.map(searchChart));
  const histories = tunings.map(({ searches }) => gapsOf(searches));
  const top = histories.flat().reduce((most, gap) => Math.max(most, gap.median), 0) || 1;
  const panels = tunings.map(({ method, searches }, position) => {
    const gaps = histories[position];
    return chart(
      { title: method, note: countTrials(searches.flat()) },
      {
        height: 150,
        x: countingAxis("Trials", gaps.at(-1)?.trials ?? 0),
        y: { values: [0, top / 100], percent: true, clamp: true, grid: true },
        marks: [
          Plot.areaY(gaps, {
            x: "trials",
            y1: ({ low }) => low / 100,
            y2: ({ high }) => high / 100,
            curve: "step-after",
            fill: COLOUR.accent,
            fillOpacity: 0.18,
          }),
          Plot.line(gaps, {
            x: "trials",
            y: ({ median }) => median / 100,
            curve: "step-after",
            stroke: COLOUR.accent,
          }),
        ],
      },
    );
  });
  return html`<p>How far the best validation error so far lies above the one that the search ends with:
the median over searches, and their middle half. A line that still falls at the end asks for more trials.</p>
${charts(panels)}`;
}

/** With one search there is nothing to average, and every trial is shown in the target's units. */
function searchChart({ method, searches: [search] }: Tuning): Markup {
  const trials = search.flatMap((error, trial) => (error === null ? [] : [[trial + 1, error]]));
  const sorted = Float64Array.from(trials, ([, error]) => error).sort();
  const values = sorted.length > 0 ? [sorted[0], quantileOfSorted(sorted, 0.8)] : [0, 1];
  const bests = bestsOf(search).map((best, trial) => [trial + 1, best]);
  return chart(
    {
      title: method,
      note: `${countTrials(search)}. The line is the best so far; the worst fifth lie on the top edge.`,
    },
    {
      x: { ...countingAxis("Trial", search.length), inset: 4 },
      y: { label: "Validation error", values, clamp: true, inset: 6, grid: true },
      marks: [
        Plot.dot(trials, { r: 2.5, fill: COLOUR.muted, fillOpacity: 0.6 }),
        Plot.line(
          bests.filter(([, best]) => best < Infinity),
          { curve: "step-after", stroke: COLOUR.accent },
        ),
      ],
    },
  );
}

function countTrials(errors: readonly (number | null)[]): string {
  const lost = errors.filter((error) => error === null).length;
  return `${counted(errors.length, "trial")}${lost > 0 ? `, ${lost} without a score` : ""}`;
}

/** The lowest error up to each trial; infinite until one has a score. */
function bestsOf(search: readonly (number | null)[]): number[] {
  let best = Infinity;
  return search.map((error) => {
    best = Math.min(best, error ?? Infinity);
    return best;
  });
}

export function gapsOf(searches: Tuning["searches"]): Gap[] {
  const byTrial: number[][] = [];
  for (const search of searches) {
    const bests = bestsOf(search);
    const best = bests[bests.length - 1];
    for (const [trial, soFar] of bests.entries()) {
      const gap = soFar === 0 ? 0 : 100 * (soFar / best - 1);
      byTrial[trial] ??= [];
      if (Number.isFinite(gap)) byTrial[trial].push(gap);
    }
  }
  return byTrial.flatMap((gaps, trial) => {
    if (gaps.length === 0) return [];
    const sorted = Float64Array.from(gaps).sort();
    const [low, median, high] = [0.25, 0.5, 0.75].map((level) => quantileOfSorted(sorted, level));
    return { trials: trial + 1, low, median, high };
  });
}
