/** Observable Plot, drawn without a browser. */
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { type AxisOptions, axes, axis, FONT_SIZE, type Scale, shorten, textWidth } from "./axis.js";
import { html, type Markup } from "./html.js";

/** The stylesheet's colours. */
export const COLOUR = {
  accent: "var(--accent)",
  better: "var(--better)",
  worse: "var(--worse)",
  muted: "var(--muted)",
  paper: "var(--paper)",
} as const;

export interface Caption {
  readonly title: string;
  /** How to read the chart. */
  readonly note?: string;
  /** What each line stands for. */
  readonly key?: readonly { label: string; colour: string; dashed?: boolean }[];
}

export interface ChartAxis extends AxisOptions {
  readonly label?: string;
  readonly grid?: boolean;
  /** Marks beyond `values` are drawn at the edge. */
  readonly clamp?: boolean;
}

/** An axis from 0% to 100%. */
export const SHARE_AXIS: ChartAxis = { values: [0, 1], percent: true, clamp: true, grid: true };

/** Makes `Plot.vector` a stroke across one row of a {@link rowChart}. */
export const UPRIGHT: Plot.VectorOptions = {
  length: 16,
  strokeLinecap: "butt",
  shape: {
    draw(path, length): void {
      path.moveTo(0, 0);
      path.lineTo(0, -length);
    },
  },
};

/** A phone's. The page enlarges a chart where there is room. */
const WIDTH = 320;
/** Between a label and what it labels. */
const GAP = 6;
/** A horizontal axis, whose first label is clear of the vertical one's. */
const BELOW = { labelAnchor: "center", tickPadding: 10 } as const;

/** A captioned chart. It holds no colour of its own and no style element. */
export function chart(
  caption: Caption,
  { x, y, height = 220, marks }: { x: ChartAxis; y: ChartAxis; height?: number; marks: Plot.Markish[] },
): Markup {
  const laid = axes({ width: WIDTH, height, marginTop: y.label ? 28 : 10, marginBottom: bottomOf(x) }, x, y);
  return figure(caption, {
    ...laid,
    x: { ...scaleOf(laid.x, x, WIDTH - laid.marginLeft + laid.marginRight), ...BELOW },
    y: scaleOf(laid.y, y, WIDTH),
    marks,
  });
}

/**
 * A chart with a row for each name. Marks give their row as a number from 0, so no name is ever read as data.
 * They have 16 pixels of height.
 */
export function rowChart(
  caption: Caption,
  names: readonly string[],
  { x, marks }: { x: ChartAxis; marks: Plot.Markish[] },
): Markup {
  const { margin, scale } = axis("x", WIDTH - columnFor(names), x);
  const label = WIDTH - columnFor(names) + 2 * margin;
  return rows(caption, names, marks, {
    marginLeft: Math.max(columnFor(names), margin),
    marginRight: margin,
    marginBottom: bottomOf(x),
    x: { ...scaleOf(scale, { grid: true, ...x }, label), ...BELOW },
  });
}

/** A bar from 0 for each name. Each carries its value, so there is no axis. */
export function barChart(
  caption: Caption,
  bars: readonly { name: string; value: number; colour?: string }[],
  format: (value: number) => string,
): Markup {
  const names = bars.map(({ name }) => name);
  const values = bars.map(({ value }) => value);
  const [low, high] = [Math.min(0, ...values), Math.max(0, ...values)];
  const marks = [
    Plot.ruleY(bars, {
      ...{ y: Plot.indexOf, x1: 0, x2: "value", strokeWidth: 12 },
      stroke: ({ colour = COLOUR.accent }) => colour,
    }),
    Plot.vector(bars, { x: () => 0, y: Plot.indexOf, ...UPRIGHT, stroke: COLOUR.muted, strokeWidth: 1 }),
    Plot.text(values, {
      ...{ y: Plot.indexOf, text: (value) => format(value), textAnchor: "start", dx: GAP },
      x: (value) => Math.max(value, 0),
    }),
  ];
  return rows(caption, names, marks, {
    marginLeft: Math.max(columnFor(names), 1),
    marginRight: GAP + Math.max(...values.map((value) => textWidth(format(value)))),
    marginBottom: GAP,
    x: { type: "linear", axis: null, domain: [low, high > low ? high : 1] },
  });
}

/** The width of the names to the left of their rows, or 0 if they are so long that each goes above its row. */
function columnFor(names: readonly string[]): number {
  const width = GAP + Math.max(...names.map(textWidth));
  return width <= 0.42 * WIDTH ? Math.ceil(width) : 0;
}

/** In pixels. */
function rowHeight(names: readonly string[]): number {
  return columnFor(names) > 0 ? 20 : 36;
}

/** How far dots may stray from their row of a {@link rowChart}, in rows. Any further, and they would reach a name above it. */
export function spreadFor(names: readonly string[]): number {
  return 4 / rowHeight(names);
}

function rows(
  caption: Caption,
  names: readonly string[],
  marks: readonly Plot.Markish[],
  layout: Plot.PlotOptions & { marginLeft: number; marginBottom: number },
): Markup {
  const beside = columnFor(names) > 0;
  const marginTop = beside ? GAP : FONT_SIZE;
  const labels = Plot.text(names, {
    ...{ y: Plot.indexOf, frameAnchor: "left", title: Plot.identity },
    text: (name) => shorten(name, beside ? WIDTH : WIDTH - layout.marginLeft - GAP),
    ...(beside ? { textAnchor: "end", dx: -GAP } : { dy: -16, stroke: COLOUR.paper, fill: "currentColor" }),
  });
  return figure(caption, {
    ...{ ...layout, marginTop, width: WIDTH },
    height: marginTop + rowHeight(names) * names.length + layout.marginBottom,
    y: { type: "linear", axis: null, domain: [names.length - 0.5, -0.5] },
    marks: [Plot.ruleY(beside ? [] : [...names.keys()], { dy: 11, strokeOpacity: 0.12 }), ...marks, labels],
  });
}

const bottomOf = ({ label }: ChartAxis): number => (label ? 44 : 24);

/** `room` is the width that the axis's name may take. */
function scaleOf(scale: Scale, { label, grid, clamp }: ChartAxis, room: number): Plot.ScaleOptions {
  const name = label ? shorten(label, Math.min(room, WIDTH) - GAP) : null;
  return { ...scale, grid, clamp, label: name, labelArrow: false, tickSize: 0, tickPadding: GAP };
}

function figure({ title, note, key }: Caption, options: Plot.PlotOptions): Markup {
  const document = parseHTML("<html></html>").document;
  const svg = Plot.plot({ document, color: { type: "identity" }, ...options });
  svg.querySelector("style")?.remove();
  svg.setAttribute("role", "img");
  const entries = key?.map(
    ({ label, colour, dashed }) =>
      html`<span><i style="color: ${colour}; border-top-style: ${dashed ? "dashed" : "solid"}"></i>${label}</span>`,
  );
  return html`<figure aria-label="${title}">
<figcaption>${title}${note !== undefined && html`<small>${note}</small>`}</figcaption>
${{ markup: svg.outerHTML }}${entries && html`<div class="key">${entries}</div>`}
</figure>`;
}

/** Charts side by side, in as many columns as fit. */
export function charts(list: readonly (Markup | false | undefined)[]): Markup {
  return html`<div class="charts">${list}</div>`;
}

/** An axis that counts from `first` to `last`. */
export function countingAxis(label: string, last: number, first = 1): ChartAxis {
  return { label, values: [first, Math.max(last, first + 1)], whole: true };
}

/** The line on which x equals y, over `domain`. */
export function diagonal(domain: readonly number[]): Plot.Markish {
  return Plot.line(domain, {
    x: Plot.identity,
    y: Plot.identity,
    stroke: COLOUR.muted,
    strokeWidth: 1,
    strokeDasharray: "4 3",
  });
}
