/** What each method cost to tune and to run. */
import * as Plot from "@observablehq/plot";
import type { Comparison } from "@quantab/evaluation/comparison";
import { COLOUR, chart, charts, rowChart } from "./chart.js";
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

const perRun = (cost: Cost): number => cost.runSeconds / Math.max(cost.runs, 1);
const total = (cost: Cost): number => cost.tuningSeconds + cost.runSeconds;

/** Only the methods that were timed here, which leaves out published results. */
function gainAgainstCost(costs: readonly Cost[], { standings, baseline }: Comparison): Markup | false {
  const points = standings.flatMap(({ method, changePercent, changeInterval: [low, high] }) => {
    const cost = costs.find((each) => each.method === method || each.method.endsWith(`/${method}`));
    if (!cost || perRun(cost) <= 0) return [];
    return { method, seconds: total(cost) / cost.runs, gain: -changePercent, least: -high, most: -low };
  });
  if (points.length < 2) return false;
  const ranked = points.toSorted((a, b) => a.seconds - b.seconds);
  const note = `The fall in error against ${baseline}, with its 95% interval. ${ranked.map(({ method }, i) => `${i + 1}: ${method}`).join("; ")}.`;
  const at = { x: "seconds", y: "gain" };
  return chart(
    { title: "Gain against cost", note },
    {
      x: {
        // A log scale puts no tick in a narrow range.
        type: ranked[ranked.length - 1].seconds > 10 * ranked[0].seconds ? "log" : "linear",
        label: "Seconds for one scored fit, with its share of the tuning",
        inset: 14,
        ticks: 4,
        tickFormat: "~g",
      },
      y: { label: "Gain, %", grid: true, inset: 10 },
      marks: [
        Plot.ruleY([0], { stroke: COLOUR.muted }),
        Plot.ruleX(ranked, { x: "seconds", y1: "least", y2: "most", stroke: COLOUR.muted }),
        Plot.dot(ranked, { ...at, r: 8, fill: COLOUR.accent }),
        Plot.text(ranked, { ...at, text: (_, i) => `${i + 1}`, fill: COLOUR.paper }),
      ],
    },
  );
}

export function costBody(costs: readonly Cost[], comparisons: readonly Comparison[]): Markup {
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
${charts([oneFit, bars("All fits, with tuning", total), ...comparisons.map((each) => gainAgainstCost(costs, each))])}`;
}
