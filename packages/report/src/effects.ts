/** Contributions over many rows: a summary of all columns, and the effect curve of each leading one. */
import * as Plot from "@observablehq/plot";
import { countBelow, createGenerator, mean } from "@quantab/core";
import { type ChartAxis, COLOUR, chart, charts, rowChart, spreadFor, UPRIGHT } from "./chart.js";
import { amount, counted } from "./format.js";
import { html, type Markup } from "./html.js";

/** One column's cells in some rows, and what each added to its row's prediction. */
export interface ColumnEffect {
  /** The column's name. */
  readonly column: string;
  /** A date is given in years, such as 2024.5. A text has no curve, and its cells are `null`. */
  readonly kind: "number" | "date" | "category" | "text";
  /** Numbers, or a category's labels; `null` is a gap. */
  readonly cells: readonly (number | string | null)[];
  /** One for each cell. */
  readonly contributions: readonly number[];
}

/** The contributions of the same rows, by column. */
export interface Effects {
  /** What they add up to, such as "price". */
  readonly subject: string;
  /** What they start from. */
  readonly base: number;
  /** In any order. */
  readonly columns: readonly ColumnEffect[];
}

const MOST = { summarised: 15, curves: 5, labels: 12, bins: 12 };
const FEWEST_IN_BIN = 8;

export function effectsBody({ subject, base, columns }: Effects): Markup {
  const size = ({ contributions }: ColumnEffect): number => mean(contributions.map(Math.abs));
  const sorted = columns.toSorted((a, b) => size(b) - size(a));
  const leading = sorted.filter((column) => column.kind !== "text" && size(column) > 0).slice(0, MOST.curves);
  // One scale for all curves, so that a small effect looks small.
  const scale = {
    values: [0, ...leading.flatMap(({ contributions }) => contributions)],
    inset: 4,
    grid: true,
  };
  const curves = leading.map((column) =>
    column.kind === "category" || column.cells.every((cell) => cell === null)
      ? labelChart(column, scale)
      : curveChart(column, scale),
  );
  return html`<p>What each column adds to ${subject}, from a base of ${amount(base)}, in ${counted(columns[0].cells.length, "row")}.
A dot is a row, and a line the mean. Dots of one value spread where the column works together with others.</p>
${charts([summaryChart(sorted.slice(0, MOST.summarised), sorted.length), ...curves])}`;
}

/** Dots on a row of a {@link rowChart}, spread a little so that they do not hide each other. */
function swarm(
  names: readonly string[],
  rows: readonly (readonly number[])[],
): { x: number; y: number; row: number; at: number }[] {
  const [generator, spread] = [createGenerator("swarm"), spreadFor(names)];
  return rows.flatMap((values, row) =>
    values.map((x, at) => ({ x, y: row + generator.uniform(-spread, spread), row, at })),
  );
}

function summaryChart(columns: readonly ColumnEffect[], all: number): Markup {
  const colours = columns.map(({ cells }) => {
    const sorted = cells.filter((cell) => typeof cell === "number").sort((a, b) => a - b);
    const negated = sorted.map((cell) => -cell).reverse();
    return cells.map((cell) => {
      if (typeof cell !== "number") return COLOUR.muted;
      const [below, above] = [countBelow(sorted, cell), countBelow(negated, -cell)];
      const rank = Math.round((100 * below) / (below + above || 1));
      return `color-mix(in srgb, ${COLOUR.worse} ${rank}%, ${COLOUR.accent})`;
    });
  });
  const names = columns.map(({ column }) => column);
  const dots = swarm(
    names,
    columns.map(({ contributions }) => contributions),
  );
  return rowChart(
    {
      title: "All contributions",
      note: columns.length < all ? `The first ${columns.length} of ${all} columns.` : undefined,
      key: [
        { label: "Low value", colour: COLOUR.accent },
        { label: "High value", colour: COLOUR.worse },
        { label: "Label, text or gap", colour: COLOUR.muted },
      ],
    },
    names,
    {
      x: { values: [0, ...dots.map(({ x }) => x)], label: "Contribution", inset: 4 },
      marks: [
        Plot.ruleX([0], { stroke: COLOUR.muted }),
        Plot.dot(dots, { x: "x", y: "y", r: 1.8, fill: ({ row, at }) => colours[row][at], fillOpacity: 0.7 }),
      ],
    },
  );
}

function curveChart({ column, cells, contributions }: ColumnEffect, y: ChartAxis): Markup {
  const points = cells
    .flatMap((cell, row) => (typeof cell === "number" ? [[cell, contributions[row]]] : []))
    .sort(([a], [b]) => a - b);
  const xs = points.map(([x]) => x);
  // Bins of about equal size. Equal values share one.
  const bins = Math.min(MOST.bins, Math.ceil(points.length / FEWEST_IN_BIN));
  const binned = xs.map((x) => Math.floor((bins * countBelow(xs, x)) / xs.length));
  const curve = [...new Set(binned)].map((bin) =>
    [0, 1].map((axis) => mean(points.filter((_, i) => binned[i] === bin).map((point) => point[axis]))),
  );
  const gaps = contributions.filter((_, row) => cells[row] === null);
  const note =
    gaps.length > 0
      ? `A gap adds ${amount(mean(gaps))} on average, in ${counted(gaps.length, "row")}.`
      : undefined;
  return chart(
    { title: column, note },
    {
      x: { values: xs, inset: 4, whole: xs.every(Number.isInteger) },
      y: { ...y, label: "Contribution" },
      marks: [
        Plot.ruleY([0], { stroke: COLOUR.muted }),
        Plot.dot(points, { r: 2, fill: COLOUR.accent, fillOpacity: 0.4 }),
        Plot.line(curve, { stroke: COLOUR.accent, strokeWidth: 2 }),
      ],
    },
  );
}

function labelChart({ column, cells, contributions }: ColumnEffect, x: ChartAxis): Markup {
  const all = [...new Set(cells)].map((label) => ({
    name: label === null ? "(gap)" : String(label),
    values: contributions.filter((_, row) => cells[row] === label),
  }));
  const groups = all
    .toSorted((a, b) => b.values.length - a.values.length)
    .slice(0, MOST.labels)
    .sort((a, b) => mean(b.values) - mean(a.values));
  const names = groups.map(({ name }) => name);
  return rowChart(
    {
      title: column,
      note:
        groups.length < all.length ? `The ${groups.length} most common of ${all.length} labels.` : undefined,
    },
    names,
    {
      x: { ...x, label: "Contribution" },
      marks: [
        Plot.ruleX([0], { stroke: COLOUR.muted }),
        Plot.dot(
          swarm(
            names,
            groups.map(({ values }) => values),
          ),
          {
            x: "x",
            y: "y",
            r: 2,
            fill: COLOUR.accent,
            fillOpacity: 0.4,
          },
        ),
        Plot.vector(groups, {
          x: ({ values }) => mean(values),
          y: Plot.indexOf,
          ...UPRIGHT,
          stroke: COLOUR.accent,
          strokeWidth: 2,
        }),
      ],
    },
  );
}
