/** Puts values on the page, always as text. */
import { type Chart, formatNumber, importanceChart, scatterChart } from "./charts.js";
import type { Preview, Result } from "./messages.js";

export function find<Kind extends HTMLElement = HTMLElement>(selector: string): Kind {
  return document.querySelector(selector) as Kind;
}

function element(tag: string, children: readonly (Node | string)[], className = ""): HTMLElement {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

const charts = new Map<string, Chart>();

export function showChart(section: string, chart: Chart): void {
  charts.set(section, chart);
  find(section).hidden = false;
  const holder = find(`${section} .chart`);
  holder.replaceChildren(chart(holder.clientWidth));
}

export function redrawCharts(): void {
  for (const [section, chart] of charts) showChart(section, chart);
}

export function clearOutput(): void {
  for (const section of ["#error", "#result", ...charts.keys()]) find(section).hidden = true;
  charts.clear();
}

export function showPreview({ columns }: Preview, target: string): void {
  const row = (tag: string, textOf: (column: Preview["columns"][number]) => string): HTMLElement => {
    const cells = columns.map((column) => {
      const classes = [column.numeric ? "number" : "", column.name === target ? "target" : ""];
      return element(tag, [textOf(column)], classes.join(" "));
    });
    return element("tr", cells);
  };
  const body = columns[0].cells.map((_, i) => row("td", ({ cells }) => cells[i]));
  find("#preview table").replaceChildren(
    element("thead", [row("th", ({ name }) => name)]),
    element("tbody", body),
  );
  find("#preview").hidden = false;
}

export function showResult(
  { scores, baseline, points, importances, warnings, bytes }: Result,
  target: string,
): void {
  const figures = [
    ["RMSE", formatNumber(scores.rmse)],
    ["Guessing the mean", formatNumber(baseline)],
    ["R²", scores.r2.toFixed(2)],
    ["Inside the interval", `${Math.round(100 * scores.coverage90)}%`],
  ];
  find("#scores").replaceChildren(
    ...figures.map(([name, value]) => element("div", [element("dt", [name]), element("dd", [value])])),
  );
  find("#warnings").replaceChildren(...warnings.map((message) => element("li", [message])));

  const link = find<HTMLAnchorElement>("#download");
  URL.revokeObjectURL(link.href);
  link.href = URL.createObjectURL(new Blob([bytes], { type: "application/octet-stream" }));
  link.download = `${(target.match(/[\p{L}\p{N}]+/gu) ?? ["model"]).join("-").toLowerCase()}.quantab`;

  find("#result").hidden = false;
  showChart("#scatter", scatterChart(points, target));
  if (importances.length > 0) showChart("#importances", importanceChart(importances));
}
