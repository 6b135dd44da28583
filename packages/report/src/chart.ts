/** Observable Plot, drawn without a browser. */
import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import { html, type Markup } from "./html.js";

/** The stylesheet's colours. */
export const COLOUR = {
  accent: "var(--accent)",
  better: "var(--better)",
  worse: "var(--worse)",
  muted: "var(--muted)",
  paper: "var(--paper)",
} as const;

/** An axis from 0% to 100%. */
export const SHARE_SCALE: Plot.ScaleOptions = {
  domain: [0, 1],
  clamp: true,
  ticks: 5,
  grid: true,
  tickFormat: ".0%",
};

export interface Caption {
  readonly title: string;
  /** How to read the chart. */
  readonly note?: string;
  /** What each line stands for. */
  readonly key?: readonly { label: string; colour: string; dashed?: boolean }[];
}

/** Narrow enough to read on a phone; the page widens it where there is room. */
const WIDTH = 420;

/** A captioned chart. It holds no colour of its own and no style element. */
export function chart({ title, note, key }: Caption, options: Plot.PlotOptions): Markup {
  const svg = Plot.plot({
    document: parseHTML("<html></html>").document,
    width: WIDTH,
    height: 260,
    marginTop: 28,
    marginRight: 18,
    marginBottom: 38,
    marginLeft: 52,
    ...options,
    x: { tickSize: 0, tickPadding: 6, labelAnchor: "center", labelArrow: false, ...options.x },
    y: { tickSize: 0, tickPadding: 6, labelArrow: false, ...options.y },
  });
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

/**
 * A chart with a row for each name. Marks give their row as a number from 0, so no name is ever read as data.
 */
export function rowChart(caption: Caption, names: readonly string[], options: Plot.PlotOptions): Markup {
  const letters = Math.min(22, Math.max(...names.map((name) => name.length)));
  const axis = Plot.axisY([...names.keys()], {
    tickFormat: (row: number) => names[row].replace(/\s+/g, " "),
    tickSize: 0,
    tickPadding: 8,
    label: null,
    lineWidth: 11.5,
    textOverflow: "ellipsis-middle",
  });
  return chart(caption, {
    height: 44 + 20 * Math.max(names.length, 3),
    marginTop: 6,
    marginLeft: 12 + 6.4 * letters,
    ...options,
    x: { grid: true, ticks: 5, ...options.x },
    y: { type: "linear", domain: [names.length - 0.5, -0.5] },
    marks: [axis, ...(options.marks ?? [])],
  });
}

/** Charts side by side, in as many columns as fit. */
export function charts(
  list: readonly (Markup | false | undefined)[],
  size: "small" | "large" = "large",
): Markup {
  return html`<div class="charts ${size}">${list}</div>`;
}

/** An axis that counts from `first` to `last`, with whole ticks. */
export function countingAxis(label: string, last: number, first = 1): Plot.ScaleOptions {
  return {
    label,
    domain: [first, Math.max(last, first + 1)],
    ticks: Math.max(1, Math.min(last - first, 5)),
    tickFormat: "d",
  };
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
