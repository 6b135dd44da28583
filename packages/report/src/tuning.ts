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

/** After some trials, the quartiles over searches of how far the best error so far is above the last, in percent. */
interface Gap {
  readonly trials: number;
  readonly low: number;
  readonly median: number;
  readonly high: number;
}

export function tuningBody(tunings: readonly Tuning[]): Markup {
  const histories = tunings.map(({ searches }) => gapsOf(searches));
  const top = histories.flat().reduce((most, gap) => Math.max(most, gap.median), 0) || 1;
  const panels = tunings.map(({ method, searches }, position) => {
    const trials = searches.flat();
    const lost = trials.filter((error) => error === null).length;
    const note = `${counted(trials.length, "trial")}${lost > 0 ? `, ${lost} without a score` : ""}`;
    const gaps = histories[position];
    return chart(
      { title: method, note },
      {
        width: 260,
        height: 150,
        marginTop: 8,
        marginLeft: 38,
        x: countingAxis("Trials", gaps.at(-1)?.trials ?? 0),
        y: {
          label: null,
          domain: [0, top],
          nice: true,
          clamp: true,
          grid: true,
          ticks: 3,
          tickFormat: (gap) => `${gap}%`,
        },
        marks: [
          Plot.areaY(gaps, {
            x: "trials",
            y1: "low",
            y2: "high",
            curve: "step-after",
            fill: COLOUR.accent,
            fillOpacity: 0.18,
          }),
          Plot.line(gaps, { x: "trials", y: "median", curve: "step-after", stroke: COLOUR.accent }),
        ],
      },
    );
  });
  return html`<p>How far the best validation error so far lies above the one that the search ends with: the median over
searches, and their middle half. A line that still falls at the end asks for more trials.</p>
${charts(panels, "small")}`;
}

export function gapsOf(searches: Tuning["searches"]): Gap[] {
  const byTrial: number[][] = [];
  for (const search of searches) {
    let best = Infinity;
    const bests = search.map((error) => {
      best = Math.min(best, error ?? Infinity);
      return best;
    });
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
