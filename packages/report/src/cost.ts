/** What each method cost to tune and to run. */
import * as Plot from "@observablehq/plot";
import type { Comparison } from "@quantab/evaluation/comparison";
import { barChart, COLOUR, chart, charts } from "./chart.js";
import { duration } from "./format.js";
import { html, type Markup } from "./html.js";
import { gainAxis, type Measure, measuresOf, titled } from "./measures.js";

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

/** A comparison, with what tells its methods' costs from those of the same name on another backbone. */
export interface Costed {
  readonly comparison: Comparison;
  readonly backbone?: string;
  /** Under the comparison's own names. */
  readonly costs?: readonly Cost[];
}

/** By its whole name or, if that leaves no doubt, by the part after its backbone. */
function costOf(method: string, costs: readonly Cost[]): Cost | undefined {
  const [first, rival] = costs.filter((cost) => cost.method.endsWith(`/${method}`));
  return costs.find((cost) => cost.method === method) ?? (rival ? undefined : first);
}

/** Only the methods that were timed here, which leaves out published results. */
function gainAgainstCost({ comparison, backbone, costs = [] }: Costed, measure: Measure): Markup | false {
  const points = comparison.standings.flatMap((standing) => {
    const [cost, measured] = [costOf(standing.method, costs), measure.of(standing)];
    if (!cost || !measured || perRun(cost) <= 0) return [];
    return { method: standing.method, seconds: total(cost) / cost.runs, ...measured };
  });
  if (points.length < 2) return false;
  const ranked = points.toSorted((a, b) => a.seconds - b.seconds);
  const note = `${measure.note} ${ranked.map(({ method }, i) => `${i + 1}: ${method}`).join("; ")}.`;
  const at = { x: "seconds", y: "gain" };
  return chart(
    { title: titled(`${measure.name} against cost`, backbone), note },
    {
      x: {
        label: "Seconds a scored fit, with tuning",
        values: ranked.map(({ seconds }) => seconds),
        log: ranked[ranked.length - 1].seconds > 10 * ranked[0].seconds,
        inset: 14,
      },
      y: gainAxis(measure.axis, ranked),
      marks: [
        Plot.ruleY([0], { stroke: COLOUR.muted }),
        Plot.ruleX(ranked, { x: "seconds", y1: "least", y2: "most", stroke: COLOUR.muted }),
        // One at a time, so that where they overlap the upper one can be read.
        ...ranked.flatMap((point, i) => [
          Plot.dot([point], { ...at, r: 8, fill: COLOUR.accent, stroke: COLOUR.paper, title: "method" }),
          Plot.text([point], {
            ...at,
            text: () => `${i + 1}`,
            fill: COLOUR.paper,
            fontSize: 10,
            title: "method",
          }),
        ]),
      ],
    },
  );
}

export function costBody(costs: readonly Cost[], parts: readonly Costed[]): Markup {
  const sorted = costs.toSorted((a, b) => perRun(a) - perRun(b));
  const bars = (title: string, secondsOf: (cost: Cost) => number): Markup =>
    barChart(
      { title },
      sorted.map((cost) => ({ name: cost.method, value: secondsOf(cost) })),
      duration,
    );
  const spent = duration(costs.reduce((sum, cost) => sum + total(cost), 0));
  const oneFit = costs.some(({ runs }) => runs > 0) && bars("One scored fit, on average", perRun);
  const gains = parts.flatMap((part) =>
    measuresOf(part.comparison).map((measure) => gainAgainstCost({ costs, ...part }, measure)),
  );
  return html`<p>Wall-clock time, ${spent} in all. Fits that ran side by side each count in full.</p>
${charts([oneFit, bars("All fits, with tuning", total)])}${charts(gains)}`;
}
