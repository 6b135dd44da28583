/** What each method cost to tune and to run. */
import * as Plot from "@observablehq/plot";
import { COLOUR, charts, rowChart } from "./chart.js";
import { duration } from "./format.js";
import { html, type Markup } from "./html.js";

/** A method's wall-clock time, summed over its fits. */
export interface Cost {
  /** The method's name. */
  readonly method: string;
  /** In its searches. */
  readonly tuningSeconds: number;
  /** In the fits that were scored. */
  readonly runSeconds: number;
  /** How many such fits there were. */
  readonly runs: number;
}

export function costBody(costs: readonly Cost[]): Markup {
  const perRun = (cost: Cost): number => cost.runSeconds / Math.max(cost.runs, 1);
  const total = (cost: Cost): number => cost.tuningSeconds + cost.runSeconds;
  const sorted = costs.toSorted((a, b) => perRun(a) - perRun(b));
  const names = sorted.map((cost) => cost.method);
  const bars = (title: string, secondsOf: (cost: Cost) => number): Markup =>
    rowChart({ title }, names, {
      marginRight: 60,
      marginBottom: 6,
      height: 12 + 20 * names.length,
      x: { axis: null, grid: false, domain: [0, Math.max(...sorted.map(secondsOf)) || 1] },
      marks: [
        Plot.ruleY(sorted, { y: Plot.indexOf, x2: secondsOf, x1: 0, stroke: COLOUR.accent, strokeWidth: 12 }),
        Plot.text(sorted, {
          y: Plot.indexOf,
          x: secondsOf,
          text: (cost) => duration(secondsOf(cost)),
          textAnchor: "start",
          dx: 6,
        }),
      ],
    });
  const spent = duration(costs.reduce((sum, cost) => sum + total(cost), 0));
  const oneFit = costs.some(({ runs }) => runs > 0) && bars("One scored fit, on average", perRun);
  return html`<p>Wall-clock time, ${spent} in all. Fits that ran side by side each count in full.</p>
${charts([oneFit, bars("All fits, with tuning", total)])}`;
}
