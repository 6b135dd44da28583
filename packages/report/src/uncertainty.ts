/** Figures 2 and 4 and Table 3 of Rudenko et al. (arXiv:2610.13909). */
import * as Plot from "@observablehq/plot";
import type { Analysis, CohortGain, NoiseAgreement } from "@quantab/evaluation/comparison";
import { COLOUR, chart, charts, diagonal } from "./chart.js";
import { amount, counted, signed } from "./format.js";
import { type Content, html, type Markup } from "./html.js";
import { cell, table } from "./page.js";

/** More would make the page slow to open and tiring to read. The table has every analysis. */
const MOST_CHARTS = 48;

export function uncertaintyBody(analyses: readonly Analysis[]): Markup {
  const drawn = analyses.slice(0, MOST_CHARTS);
  const noiseCharts = drawn.flatMap((analysis) =>
    analysis.noise ? noiseChart(analysis, analysis.noise) : [],
  );
  const cut =
    drawn.length < analyses.length && ` The charts show the first ${MOST_CHARTS} of ${analyses.length}.`;
  return html`<p>The squared test error at other epochs, less that at the best validation epoch.
Where earlier epochs dip below 0 on the right and later ones on the left, noisy rows want to stop before quiet
ones do.${cut}</p>
${charts(drawn.map((analysis) => curvesChart(analysis, drawn)))}
<h3>Early stopping by cohort</h3>
<p>The gain in test RMSE when each cohort stops at its own best validation epoch, with its standard error over seeds.
Random cohorts of the same sizes are the control.</p>
${cohortTable(analyses)}
${
  noiseCharts.length > 0 &&
  html`<h3>Estimates of the noise</h3>
<p>The variance that the model gives each test row, against the reference: the median and the middle 80% of rows with
a like reference. On the dashed line they agree.</p>
${charts(noiseCharts)}`
}`;
}

function curvesChart({ dataset, method, reference, stopping }: Analysis, all: readonly Analysis[]): Markup {
  // The methods on one dataset share an axis, or a milder conflict would look as large.
  const peers = all.filter((analysis) => analysis.dataset === dataset);
  const changes = peers.flatMap((peer) => peer.stopping.curves.flatMap((curve) => curve.changes));
  const lines = stopping.curves.map(({ offset, changes }) => ({
    label: `${Math.abs(offset)} ${offset < 0 ? "earlier" : "later"}`,
    colour: offset < 0 ? COLOUR.accent : COLOUR.worse,
    dashed: stopping.curves.some((other) => other.offset / offset > 1),
    points: changes.map((change, bin) => [(100 * (bin + 0.5)) / changes.length, change]),
  }));
  const seeds = counted(stopping.seeds, "seed");
  const note = `Best epoch ${stopping.bestEpoch.toFixed(0)}, over ${seeds}. Uncertainty from ${reference}.`;
  return chart(
    { title: `${dataset}: ${method}`, note, key: lines },
    {
      x: { label: "Rows by uncertainty, percentile", values: [0, 100] },
      y: { label: "Change in squared error", values: [0, ...changes], grid: true },
      marks: [
        Plot.ruleY([0], { stroke: COLOUR.muted }),
        lines.map(({ points, colour, dashed }) =>
          Plot.line(points, {
            stroke: colour,
            strokeDasharray: dashed ? "4 3" : undefined,
            marker: points.length === 1 ? "dot" : undefined,
          }),
        ),
      ],
    },
  );
}

function noiseChart(
  { dataset, method, reference }: Analysis,
  { spearman, medianRatio, bins }: NoiseAgreement,
): Markup | [] {
  const shown = bins.filter((bin) => bin.reference > 0 && bin.low > 0);
  if (shown.length === 0) return [];
  const values = shown.flatMap((bin) => [bin.reference, bin.low, bin.high]);
  const domain = [Math.min(...values) / 1.2, Math.max(...values) * 1.2];
  const scale = { values: domain, log: true };
  const figure = (value: number | null): string => value?.toFixed(2) ?? "–";
  const note = `Spearman's ρ ${figure(spearman)}, median ratio ${figure(medianRatio)}. Reference from ${reference}.`;
  return chart(
    { title: `${dataset}: ${method}`, note },
    {
      height: 300,
      x: { ...scale, label: "Reference variance" },
      y: { ...scale, label: "Estimated variance" },
      marks: [
        Plot.frame({ strokeOpacity: 0.15 }),
        diagonal(domain),
        Plot.areaY(shown, { x: "reference", y1: "low", y2: "high", fill: COLOUR.accent, fillOpacity: 0.18 }),
        Plot.line(shown, { x: "reference", y: "median", stroke: COLOUR.accent }),
        Plot.dot(shown, { x: "reference", y: "median", fill: COLOUR.accent, r: 2 }),
      ],
    },
  );
}

function cohortTable(analyses: readonly Analysis[]): Content {
  const gainCell = ({ gainPercent, standardErrorPercent, outcome }: CohortGain): Markup =>
    cell(`${signed(gainPercent, 3)}%`, {
      aside: standardErrorPercent === null ? undefined : `± ${standardErrorPercent.toFixed(3)}`,
      style: standardErrorPercent === null ? undefined : outcome,
    });
  const rows = analyses.flatMap(({ dataset, method, stopping }) =>
    stopping.cohorts.map(({ count, uncertainty, random }) => ({
      name: dataset,
      cells: [
        cell(method),
        cell(count),
        cell(amount(stopping.error)),
        gainCell(uncertainty),
        gainCell(random),
        cell(uncertainty.epochs.map((epoch) => epoch.toFixed(0)).join(", ")),
      ],
    })),
  );
  return table(
    [
      "Dataset",
      "Method",
      "Cohorts",
      "RMSE, one epoch",
      "By uncertainty",
      "At random",
      "Epochs, quiet to noisy",
    ],
    rows,
  );
}
