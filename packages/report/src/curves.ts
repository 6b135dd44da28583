/** Gain against one option, or against the number of training rows. */
import * as Plot from "@observablehq/plot";
import type { Comparison } from "@quantab/evaluation/comparison";
import { type Caption, COLOUR, chart, charts } from "./chart.js";
import { html, type Markup } from "./html.js";
import { type Gain, gainAxis, measuresOf, titled } from "./measures.js";
import type { Sweep } from "./sweeps.js";

/** Datasets that are one table at several sizes. */
export interface Samples {
  /** The table's name. */
  readonly table: string;
  /** Each dataset's training rows. */
  readonly rows: ReadonlyMap<string, number>;
}

interface Line {
  readonly label: string;
  readonly points: readonly (Gain & { value: number })[];
}

const COLOURS = [COLOUR.accent, COLOUR.worse, COLOUR.better, COLOUR.muted];

function lineChart(
  caption: Caption,
  labels: { x: string; y: string },
  given: readonly Line[],
): Markup | false {
  const lines = given
    .filter(({ points }) => points.length > 1)
    .map((line, i) => ({ ...line, colour: COLOURS[i % COLOURS.length], dashed: i >= COLOURS.length }));
  if (lines.length === 0) return false;
  const values = [...new Set(lines.flatMap(({ points }) => points.map(({ value }) => value)))].sort(
    (a, b) => a - b,
  );
  const log = values[values.length - 1] >= 8 * values[0];
  const at = { x: "value", y: "gain" };
  return chart(
    { ...caption, key: lines.some(({ label }) => label) ? lines : undefined },
    {
      x: { label: labels.x, values, ticks: values, log, inset: 8 },
      y: gainAxis(
        labels.y,
        lines.flatMap(({ points }) => points),
      ),
      marks: [
        Plot.ruleY([0], { stroke: COLOUR.muted }),
        ...lines.flatMap(({ points, colour, dashed }) => [
          Plot.areaY(points, { x: "value", y1: "least", y2: "most", fill: colour, fillOpacity: 0.1 }),
          Plot.line(points, { ...at, stroke: colour, strokeDasharray: dashed ? "4 3" : undefined }),
          Plot.dot(points, { ...at, r: 3, fill: colour }),
        ]),
      ],
    },
  );
}

/** Nothing if there is no curve to draw. */
export function curvesBody(
  comparison: Comparison,
  {
    backbone,
    sweeps = [],
    samples = [],
  }: { backbone?: string; sweeps?: readonly Sweep[]; samples?: readonly Samples[] },
): Markup | false {
  const { baseline, standings } = comparison;
  const ofOptions = sweeps.flatMap(({ option, lines }) =>
    measuresOf(comparison).map(({ name, axis, note, of }) =>
      lineChart(
        { title: titled(`${name} against ${option}`, backbone), note },
        { x: option, y: axis },
        lines.map(({ label, points }) => ({
          label,
          points: points.flatMap(({ value, method }) => {
            const measured = standings.filter((standing) => standing.method === method).map(of)[0];
            return measured ? { value, ...measured } : [];
          }),
        })),
      ),
    ),
  );
  const rivals = standings
    .filter(({ method }) => method !== baseline)
    .sort((a, b) => (a.method < b.method ? -1 : 1));
  const ofRows = samples.map(({ table, rows }) =>
    lineChart(
      {
        title: titled(`Gain against rows of ${table}`, backbone),
        note: `The fall in error against ${baseline}, on the same rows.`,
      },
      { x: "Training rows", y: "Gain, %" },
      rivals.map(({ method, results }) => ({
        label: method,
        points: results
          .filter(({ dataset, filled }) => rows.has(dataset) && !filled)
          .map(({ dataset, gainPercent }) => ({ value: rows.get(dataset) as number, gain: gainPercent }))
          .sort((a, b) => a.value - b.value),
      })),
    ),
  );
  const all = [...ofOptions, ...ofRows];
  return all.some(Boolean) && html`<h3>Curves</h3>${charts(all)}`;
}
