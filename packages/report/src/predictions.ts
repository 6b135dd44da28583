/** A model's answers beside the truth. */
import * as Plot from "@observablehq/plot";
import { createGenerator } from "@quantab/core";
import { COLOUR, chart, charts, diagonal, SHARE_AXIS } from "./chart.js";
import { classTables, curveCharts } from "./classes.js";
import { amount, counted } from "./format.js";
import { html, type Markup } from "./html.js";
import type { CalibrationPoint, ClassPredictions, NumericPredictions } from "./prediction-data.js";

/** More dots would only hide each other, and the page would grow with the data. */
const MOST_DOTS = 2000;

export function predictionsBody(predictions: NumericPredictions | ClassPredictions): Markup {
  if (predictions.task === "regression") {
    const labels = { x: "Level of the central interval", y: "Targets inside" };
    return charts([scatterChart(predictions), calibrationChart(predictions.calibration, labels)]);
  }
  const labels = { x: "Probability of the likeliest class", y: "Rows right" };
  const drawn = [calibrationChart(predictions.calibration, labels), ...curveCharts(predictions)];
  return html`${charts(drawn)}
${classTables(predictions)}`;
}

function scatterChart({ actual, predicted }: NumericPredictions): Markup {
  const rows = createGenerator("sample").permutation(actual.length).subarray(0, MOST_DOTS);
  const points = Array.from(rows, (row) => [predicted[row], actual[row]]);
  const domain = [Math.min(...points.flat()), Math.max(...points.flat())];
  const scale = { values: domain, inset: 6, grid: true };
  const sampled = rows.length < actual.length ? `A random ${amount(rows.length)} of ` : "";
  return chart(
    {
      title: "Predicted against actual",
      note: `${sampled}${counted(actual.length, "row")}. On the dashed line they agree.`,
    },
    {
      height: 300,
      x: { ...scale, label: "Predicted" },
      y: { ...scale, label: "Actual" },
      marks: [
        diagonal(domain),
        Plot.dot(points, { r: 2, fill: COLOUR.accent, fillOpacity: rows.length > 300 ? 0.3 : 0.6 }),
      ],
    },
  );
}

function calibrationChart(points: readonly CalibrationPoint[], labels: { x: string; y: string }): Markup {
  // Two binomial standard errors: where the share falls 95 times in 100 if the claim is true.
  const margin = ({ claimed, rows }: CalibrationPoint): number =>
    2 * Math.sqrt((claimed * (1 - claimed)) / rows);
  return chart(
    { title: "Calibration", note: "Below the line the model is too sure. The band is these rows' noise." },
    {
      height: 300,
      x: { ...SHARE_AXIS, label: labels.x },
      y: { ...SHARE_AXIS, label: labels.y },
      marks: [
        Plot.areaY(points, {
          x: "claimed",
          y1: (point) => point.claimed - margin(point),
          y2: (point) => point.claimed + margin(point),
          fill: COLOUR.muted,
          fillOpacity: 0.18,
        }),
        diagonal([0, 1]),
        Plot.line(points, { x: "claimed", y: "observed", stroke: COLOUR.accent }),
        Plot.dot(points, { x: "claimed", y: "observed", r: 3, fill: COLOUR.accent }),
      ],
    },
  );
}
