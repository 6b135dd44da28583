/** The three charts. Plot sets labels as text, so a column's name never becomes markup. */
import * as Plot from "@observablehq/plot";
import type { Importance } from "@quantab/model";
import type { Point } from "./messages.js";

/** Draws at a given width, so that text keeps its size on a phone. */
export type Chart = (width: number) => Element;

const ACCENT = "var(--accent)";
const MOST_BARS = 12;

export function formatNumber(value: number): string {
  const size = Math.abs(value);
  const notation =
    size >= 1e15 || (size > 0 && size < 1e-3) ? "scientific" : size >= 1e4 ? "compact" : "standard";
  return value.toLocaleString("en", { notation, maximumSignificantDigits: size >= 1000 ? 4 : 3 });
}

function shorten(text: string, most: number): string {
  return text.length > most ? `${text.slice(0, most - 1)}…` : text;
}

export function curveChart(errors: readonly { epoch: number; error: number }[]): Chart {
  const best = errors.reduce((a, b) => (b.error < a.error ? b : a));
  return (width) =>
    Plot.plot({
      width,
      height: 190,
      marginLeft: 48,
      marginTop: 26,
      marginBottom: 36,
      ariaLabel: `Validation RMSE by epoch. The lowest is ${formatNumber(best.error)}, at epoch ${best.epoch}.`,
      x: { label: "Epoch", domain: [1, Math.max(10, errors.length)], ticks: 5, tickFormat: "d" },
      y: { label: "RMSE", grid: true, nice: true, ticks: 4, tickFormat: formatNumber },
      marks: [
        Plot.line(errors, { x: "epoch", y: "error", stroke: ACCENT, strokeWidth: 2 }),
        Plot.dot([best], { x: "epoch", y: "error", fill: ACCENT, r: 4 }),
      ],
    });
}

export function scatterChart(points: readonly Point[], target: string): Chart {
  const values = points.flatMap(({ actual, low, high }) => [actual, low, high]);
  const domain = [Math.min(...values), Math.max(...values)];
  const misses = ({ actual, low, high }: Point): boolean => actual < low || actual > high;
  const colour = (point: Point): string => (misses(point) ? "var(--miss)" : ACCENT);
  const axis = { domain, grid: true, ticks: 5, inset: 6, tickFormat: formatNumber };
  return (width) =>
    Plot.plot({
      width,
      height: width,
      marginLeft: 48,
      marginTop: 26,
      marginBottom: 36,
      ariaLabel: `Predicted against actual ${target}. Of ${points.length} intervals, ${points.filter(misses).length} miss.`,
      x: { ...axis, label: `Actual ${shorten(target, width / 10)}` },
      y: { ...axis, label: "Predicted" },
      color: { type: "identity" },
      marks: [
        Plot.line(domain, {
          x: Plot.identity,
          y: Plot.identity,
          stroke: "var(--muted)",
          strokeDasharray: "4 4",
        }),
        Plot.ruleX(points, { x: "actual", y1: "low", y2: "high", stroke: colour, strokeOpacity: 0.4 }),
        Plot.dot(points, { x: "actual", y: "predicted", fill: colour, r: 2.5 }),
      ],
    });
}

export function importanceChart(importances: readonly Importance[]): Chart {
  const shown = importances.slice(0, MOST_BARS);
  return (width) => {
    const letters = Math.min(Math.floor(width / 15), Math.max(...shown.map(({ column }) => column.length)));
    return Plot.plot({
      width,
      height: 34 + 24 * shown.length,
      marginLeft: 16 + 7 * letters,
      marginTop: 4,
      ariaLabel: shown.map(({ column, importance }) => `${column}: ${formatNumber(importance)}`).join(", "),
      x: { label: null, grid: true, ticks: 4, tickFormat: formatNumber },
      y: {
        label: null,
        domain: shown.map(({ column }) => column),
        tickSize: 0,
        padding: 0.3,
        tickFormat: (column: string) => shorten(column, letters),
      },
      marks: [Plot.barX(shown, { x: "importance", y: "column", title: "column", fill: ACCENT, rx: 2 })],
    });
  };
}
