/** The charts. Labels are set as text, so a column's name never becomes markup. */
import type { ClassOutcome } from "@quantab/evaluation";
import { type AxisOptions, axes, type Scale, shorten } from "@quantab/report/axis/internal";
import { figure } from "quantab/internal";
import { element, showList } from "./dom.js";
import type { Point } from "./worker/train.js";

/** Draws at a given width, so that text keeps its size on a phone. */
type Chart = (width: number) => SVGElement;
type Place = (value: number) => number;
type Titled = AxisOptions & { readonly title: string };

const MARGINS = { marginTop: 28, marginBottom: 42 };

const charts = new WeakMap<Element, Chart>();
const draw = (holder: Element): void => {
  const chart = charts.get(holder);
  if (chart && holder.clientWidth > 0) holder.replaceChildren(chart(holder.clientWidth));
};
addEventListener("resize", () => document.querySelectorAll(".chart").forEach(draw));

/** In a holder that is visible. */
export function showChart(holder: Element, chart: Chart): void {
  charts.set(holder, chart);
  draw(holder);
}

function svg(
  tag: string,
  attributes: Record<string, string | number>,
  ...children: (Node | string)[]
): SVGElement {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

function placeOn({ domain: [low, high], inset }: Scale, start: number, end: number): Place {
  const step = Math.sign(end - start) * inset;
  return (value) => start + step + ((value - low) / (high - low)) * (end - start - 2 * step);
}

/** Two linear axes with a grid, around the marks. */
function frame(
  size: { width: number; height: number },
  label: string,
  [across, up]: readonly Titled[],
  marks: (x: Place, y: Place) => SVGElement[],
): SVGElement {
  const { width, height } = size;
  const laid = axes({ ...size, ...MARGINS }, across, up);
  const [left, right] = [laid.marginLeft, width - laid.marginRight];
  const [top, bottom] = [laid.marginTop, height - laid.marginBottom];
  const [x, y] = [placeOn(laid.x, left, right), placeOn(laid.y, bottom, top)];
  const text = (content: string, at: number[], anchor: string, kind = "tick"): SVGElement =>
    svg("text", { x: at[0], y: at[1], "text-anchor": anchor, class: kind }, content);
  const grid = [
    ...laid.x.ticks.map((tick) => `M${x(tick)} ${top}V${bottom}`),
    ...laid.y.ticks.map((tick) => `M${left} ${y(tick)}H${right}`),
  ];
  return svg(
    "svg",
    { width, height, role: "img", "aria-label": label },
    svg("path", { class: "grid", d: grid.join("") }),
    ...laid.x.ticks.map((tick) => text(laid.x.tickFormat(tick), [x(tick), bottom + 17], "middle")),
    ...laid.y.ticks.map((tick) => text(laid.y.tickFormat(tick), [left - 8, y(tick) + 4], "end")),
    text(shorten(across.title, width), [width, height - 5], "end", "title"),
    text(shorten(up.title, width), [0, 13], "start", "title"),
    ...marks(x, y),
  );
}

export function curveChart(curve: readonly { seconds: number; error: number }[], metric: string): Chart {
  const last = curve[curve.length - 1];
  const scales = [
    { title: "Seconds", values: [0, last.seconds], inset: 4 },
    { title: `${metric} of the best member so far`, values: curve.map(({ error }) => error), inset: 8 },
  ];
  return (width) =>
    frame(
      { width, height: 200 },
      `${metric} over time. It is down to ${figure(last.error)}.`,
      scales,
      (x, y) => [
        svg("path", {
          class: "line",
          d: `M${curve.map(({ seconds, error }) => [x(seconds), y(error)]).join("L")}`,
        }),
        svg("circle", { class: "hit", cx: x(last.seconds), cy: y(last.error), r: 4 }),
      ],
    );
}

export function scatterChart(points: readonly Point[], target: string): Chart {
  const values = points.flatMap(({ actual, predicted, low, high }) => [actual, predicted, low, high]);
  const [least, most] = [Math.min(...values), Math.max(...values)];
  const misses = points.filter(({ actual, low, high }) => actual < low || actual > high);
  const hits = points.filter((point) => !misses.includes(point));
  const label = `Predicted against actual ${target}. Of ${points.length} intervals, ${misses.length} miss.`;
  const scales = [`Actual ${target}`, "Predicted"].map((title) => ({ title, values, inset: 6 }));
  return (width) =>
    frame({ width, height: Math.min(width + 20, 500) }, label, scales, (x, y) => [
      svg("path", { class: "diagonal", d: `M${x(least)} ${y(least)}L${x(most)} ${y(most)}` }),
      ...Object.entries({ hit: hits, miss: misses }).map(([kind, own]) =>
        svg(
          "g",
          { class: kind },
          svg("path", {
            d: own.map(({ actual, low, high }) => `M${x(actual)} ${y(low)}V${y(high)}`).join(""),
          }),
          ...own.map(({ actual, predicted }) => svg("circle", { cx: x(actual), cy: y(predicted), r: 2.25 })),
        ),
      ),
    ]);
}

/** Bars from zero, each under its name and value. `full` is the value of a whole width, and by default the greatest. */
export function showBars(
  holder: HTMLElement,
  bars: readonly { label: string; value: number }[],
  noun: string,
  format: (value: number) => string,
  full = bars.reduce((most, { value }) => Math.max(most, value), 0),
): void {
  showList(holder, bars, noun, ({ label, value }) => {
    const bar = element("i", {});
    bar.style.width = `${value > 0 ? (100 * value) / full : 0}%`;
    return element("li", {}, element("span", {}, label), element("b", {}, format(value)), bar);
  });
}

/** Each cell is shaded by its share of the actual class's rows. */
export function confusionTable(classes: readonly ClassOutcome[]): HTMLTableElement {
  const heading = (label: string, scope: string): HTMLElement =>
    element("th", { scope, title: label }, label);
  const lines = classes.map(({ label, predicted, rows }, actual) => {
    const cells = predicted.map((count, given) => {
      const cell = element("td", { className: given === actual ? "hit" : "miss" }, figure(count));
      cell.style.setProperty("--share", String(count / Math.max(1, rows)));
      return cell;
    });
    return element("tr", {}, heading(label, "row"), ...cells);
  });
  const head = element("tr", {}, element("td", {}), ...classes.map(({ label }) => heading(label, "col")));
  return element(
    "table",
    { className: "confusion" },
    element("thead", {}, head),
    element("tbody", {}, ...lines),
  );
}
