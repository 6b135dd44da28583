/** The page of `drift`: new rows beside the training rows, column by column. */
import * as Plot from "@observablehq/plot";
import type { ColumnDrift, Drift, DriftShare } from "@quantab/model";
import { COLOUR, charts, rowChart } from "./chart.js";
import { describeChange, percent, rangeOf, targetFigures, verdictOf } from "./drift-words.js";
import { html, type Markup } from "./html.js";
import { factList } from "./model.js";
import { cell, page, table, warningList } from "./page.js";

/** The most charts of columns that have drifted, and of the others. The table lists all. */
const MOST_CHARTS = { drifted: 30, others: 6 };

/** One HTML document that needs no script and no network. It holds shares and labels, and no row. */
export function renderDrift(drift: Drift, title: string): string {
  const columns = drift.columns.toSorted(
    (a, b) => Number(b.drifted) - Number(a.drifted) || distanceOf(b) - distanceOf(a),
  );
  const drifted = columns.filter((column) => column.drifted);
  const others = columns
    .filter((column) => !column.drifted && column.bins.length > 1)
    .slice(0, MOST_CHARTS.others);
  const figures = targetFigures(drift);
  const rows = columns.map((column) => ({
    name: column.name,
    cells: [
      cell(column.drifted ? "yes" : "no", { style: column.drifted ? "best" : undefined }),
      cell(column.bins.length > 0 ? percent(distanceOf(column)) : "–"),
      cell(percent(column.gaps.training)),
      cell(percent(column.gaps.now)),
    ],
  }));
  return page(title, html`<p>${verdictOf(drift).join(" ")}</p>${warningList(drift.warnings)}`, [
    Object.keys(figures).length > 0 && { title: "The target", body: factList(figures) },
    drifted.length > 0 && {
      title: "Drifted",
      body: html`<p>These changes are beyond chance, and large enough to matter.</p>
${charts(drifted.slice(0, MOST_CHARTS.drifted).map(sharesChart))}`,
    },
    others.length > 0 && {
      title: "Not drifted",
      body: html`<p>Of the other columns, these differ most.</p>${charts(others.map(sharesChart))}`,
    },
    {
      title: "All columns",
      body: html`<p>Moved is the share of rows that would have to change bins to match training. Chance moves some too.
A category has its 16 most common labels as bins. Dates and clocks have none, since they always move on.</p>
${table(["Column", "Drifted", "Moved", "Gaps in training", "Gaps now"], rows)}`,
    },
  ]);
}

/** The total variation over the bins. */
function distanceOf({ bins, gaps }: ColumnDrift): number {
  return gaps.now === 1
    ? 0
    : bins.reduce((total, { training, now }) => total + Math.abs(now - training) / 2, 0);
}

function sharesChart({ name, changes, bins, gaps }: ColumnDrift): Markup {
  const named = (label: string, share: DriftShare): DriftShare & { label: string } => ({ ...share, label });
  const rows = [
    ...bins.map((bin) => named(bin.labels?.[0] ?? rangeOf(bin), bin)),
    ...changes.flatMap((change) =>
      change.of === "unseen" || change.of === "range"
        ? named(change.of === "range" ? "(out of range)" : "(unseen)", change)
        : [],
    ),
    ...(gaps.training + gaps.now > 0 ? [named("(gaps)", gaps)] : []),
  ];
  const bars = (share: "training" | "now", stroke: string, dy: number): Plot.Markish =>
    Plot.ruleY(rows, { y: Plot.indexOf, x1: 0, x2: share, stroke, strokeWidth: 6, dy });
  const colour = changes.length > 0 ? COLOUR.worse : COLOUR.accent;
  return rowChart(
    {
      title: name,
      note: changes.length > 0 ? changes.map(describeChange).join("; ") : undefined,
      key: [
        { label: "Training", colour: COLOUR.muted },
        { label: "Now", colour },
      ],
    },
    rows.map(({ label }) => label),
    {
      x: { values: [0, ...rows.flatMap(({ training, now }) => [training, now])], percent: true },
      marks: [bars("training", COLOUR.muted, -3), bars("now", colour, 3)],
    },
  );
}
