/** Methods against each other: Figure 1 of Rudenko et al. (arXiv:2610.13909), and the tables behind it. */
import * as Plot from "@observablehq/plot";
import { createGenerator, quantileOfSorted } from "@quantab/core";
import type { Comparison, DatasetResult, Rating, Standing } from "@quantab/evaluation/comparison";
import { COLOUR, charts, rowChart, spreadFor, UPRIGHT } from "./chart.js";
import { amount, counted, plusOrMinus, signed } from "./format.js";
import { html, type Markup } from "./html.js";
import { cell, table, warningList } from "./page.js";

const ERRORS =
  "The test error (RMSE; for classes, log loss, or 1 − AUC where the plan asks for that), with its standard deviation over seeds.";

export function comparisonBody(comparison: Comparison, curves: Markup | false): Markup {
  const { baseline, datasets, standings, warnings } = comparison;
  if (standings.length === 1) {
    return html`<p>${ERRORS}</p>${warningList(warnings)}${errorTable(comparison)}${fieldTable(comparison)}`;
  }
  return html`<p>${counted(standings.length, "method")} on ${counted(datasets.length, "dataset")},
against ${baseline}. Colour marks a change whose 95% interval excludes 0.</p>
${charts([rankChart(comparison), gainChart(comparison)])}
${warningList(warnings)}
${curves}
<h3>Standings</h3>
<p>A win or a loss is a difference of more than the baseline's standard deviation over seeds. The change is the
geometric mean of the error ratios, where negative is better. The 95% intervals resample the datasets.</p>
${standingsTable(comparison)}
${fieldTable(comparison)}
<h3>By dataset</h3>
<p>${ERRORS} The first tier is bold; ▲ beats the baseline and ▼ loses to it.</p>
${errorTable(comparison)}`;
}

function errorTable({ datasets, standings }: Comparison): Markup {
  const rivalled = standings.length > 1;
  return table(
    ["Dataset", ...standings.map((standing) => standing.method)],
    datasets.map((name, row) => ({
      name,
      cells: standings.map(({ results }) => resultCell(results[row], rivalled)),
    })),
  );
}

/** Grey unless the interval of the paired change is clear of 0. */
function colourOf({ changeInterval: [low, high] }: Standing): string {
  return high < 0 ? COLOUR.better : low > 0 ? COLOUR.worse : COLOUR.muted;
}

function rankChart({ standings }: Comparison): Markup {
  const note = "Methods within the noise share a tier. Lines span one standard deviation.";
  const names = standings.map((standing) => standing.method);
  const high = (standing: Standing): number => standing.meanRank + standing.rankDeviation;
  return rowChart({ title: "Mean rank", note }, names, {
    x: {
      label: "Lower is better",
      values: [1, 2, ...standings.map(high)],
      clamp: true,
      inset: 6,
    },
    marks: [
      Plot.ruleY(standings, {
        y: Plot.indexOf,
        x1: (standing: Standing) => standing.meanRank - standing.rankDeviation,
        x2: high,
        stroke: colourOf,
        strokeOpacity: 0.4,
        strokeWidth: 2,
      }),
      Plot.dot(standings, { y: Plot.indexOf, x: "meanRank", r: 4.5, fill: colourOf }),
    ],
  });
}

function gainChart({ baseline, standings }: Comparison): Markup {
  const names = standings.map((standing) => standing.method);
  const [generator, spread] = [createGenerator("jitter"), spreadFor(names)];
  const points = standings.flatMap(({ method, results }, row) =>
    (method === baseline ? [] : results).map(({ dataset, gainPercent }) => ({
      gainPercent,
      y: row + generator.uniform(-spread, spread),
      title: `${dataset}: ${signed(gainPercent)}%`,
    })),
  );
  const boxes = standings.map((standing, row) => {
    const sorted = Float64Array.from(standing.results, (result) => result.gainPercent).sort();
    const [low, first, median, third, high] = [0.1, 0.25, 0.5, 0.75, 0.9].map((at) =>
      quantileOfSorted(sorted, at),
    );
    return { row, low, first, median, third, high, colour: colourOf(standing) };
  });
  // One diverged method must not squeeze the others into a line: the axis fits the typical whisker and every median.
  const whiskers = Float64Array.from(boxes, (box) => Math.max(-box.low, box.high)).sort();
  const reach = 1.3 * quantileOfSorted(whiskers, 0.75) || 1;
  const medians = boxes.map((box) => box.median);

  const note = "A dot for each dataset, with outliers at the edge. Boxes hold the middle half.";
  return rowChart({ title: `Gain over ${baseline}`, note }, names, {
    x: { label: "% less error", values: [-reach, reach, ...medians], clamp: true, inset: 4 },
    marks: [
      Plot.ruleX([0], { stroke: COLOUR.muted }),
      Plot.ruleY(boxes, { y: "row", x1: "low", x2: "high", stroke: "colour", strokeOpacity: 0.5 }),
      Plot.ruleY(boxes, {
        y: "row",
        x1: "first",
        x2: "third",
        stroke: "colour",
        strokeWidth: 13,
        strokeOpacity: 0.3,
      }),
      Plot.dot(points, {
        x: "gainPercent",
        y: "y",
        r: 1.3,
        fill: "currentColor",
        fillOpacity: 0.3,
        title: "title",
      }),
      Plot.vector(boxes, { x: "median", y: "row", ...UPRIGHT, stroke: "colour", strokeWidth: 2.5 }),
    ],
  });
}

const range = (ends: readonly string[]): Markup => cell("", { aside: ends.join(" to ") });

function ratingCells({ elo, eloBounded, eloInterval, eloIntervalBounded }: Rating): Markup[] {
  return [
    cell(eloBounded ? elo.toFixed(0) : "–"),
    range(eloIntervalBounded ? eloInterval.map((end) => end.toFixed(0)) : ["no bound"]),
  ];
}

function fieldTable({ field, standings }: Comparison): Markup | undefined {
  const rows = standings
    .flatMap(({ method, inField }) => (inField ? { method, ...inField } : []))
    .sort((a, b) => b.elo - a.elo)
    .map(({ method, place, eloGain, over, normalisedScore, ...rating }) => ({
      name: method,
      cells: [
        cell(place),
        ...ratingCells(rating),
        cell(eloGain === undefined ? "–" : signed(eloGain, 0), { aside: over && `over ${over}` }),
        cell(normalisedScore.toFixed(3)),
      ],
    }));
  return (
    field &&
    html`<h3>In ${field.name}</h3>
<p>Each method alone among ${amount(field.entries)} published entries, on ${counted(field.cells, "cell")}, with ${field.anchor} at 1000.</p>
${table(["Method", "Place", "Elo", "95%", "ΔElo", "Normalised score"], rows)}`
  );
}

function standingsTable({ standings }: Comparison): Markup {
  const rows = standings.map((standing) => ({
    name: standing.method,
    cells: [
      cell(standing.meanRank.toFixed(2), { aside: `± ${standing.rankDeviation.toFixed(1)}` }),
      cell(`${signed(standing.medianGainPercent)}%`),
      cell(`${standing.wins} / ${standing.ties} / ${standing.losses}`),
      cell(standing.normalisedScore.toFixed(3)),
      ...ratingCells(standing),
      cell(`${signed(standing.changePercent)}%`),
      range(standing.changeInterval.map((end) => signed(end, 1))),
    ],
  }));
  const heads = ["Method", "Mean rank", "Median gain", "Wins / ties / losses", "Normalised score"];
  return table([...heads, "Elo", "95%", "Error change", "95%"], rows);
}

function resultCell({ error, deviation, rank, outcome, filled }: DatasetResult, rivalled: boolean): Markup {
  if (filled) return cell("", { aside: "missing" });
  const [text, aside] = plusOrMinus(error, deviation);
  const style = rank === 1 ? `${outcome} best` : outcome;
  return cell(text, { aside, style: rivalled ? style : undefined });
}
