import { compareMethods } from "@quantab/evaluation/comparison";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { classifierReport, driftReport, HOSTILE, modelReport, studyReport } from "./fixtures/reports.js";
import { amount, duration, plusOrMinus, signed } from "./format.js";
import { renderDrift, renderModel, renderStudy } from "./index.js";
import { gapsOf } from "./tuning.js";

const select = (page: string, selector: string) => [...parseHTML(page).document.querySelectorAll(selector)];
const textsOf = (page: string, selector: string) =>
  select(page, selector).map((node) => node.textContent.trim());

test("a page has a section for each part that it is given, and is the same every time", () => {
  const page = renderStudy(studyReport());
  expect(textsOf(page, "h2")).toEqual(["mlp", "Uncertainty", "Tuning", "Cost"]);
  expect(page).not.toMatch(/NaN|undefined|Infinity/);
  expect(renderStudy(studyReport())).toBe(page);
  const { title, description, curve } = modelReport();
  expect(textsOf(renderModel({ title, description, curve }), "h2")).toEqual(["Learning curve"]);
});

test("contributions have a summary of all columns, and a curve for each that is no text", () => {
  const page = renderModel(modelReport());
  const dots = (title: string) => select(page, `figure[aria-label="${title}"] circle`).length;
  expect(["All contributions", "size", "town", "review"].map(dots)).toEqual([12, 3, 4, 0]);
  expect(page).toContain("A gap adds 0.5 on average, in 1 row.");
});

test("dots keep clear of the long names that stand above them", () => {
  const report = modelReport();
  const contributions = Array.from({ length: 150 }, (_, row) => row - 75);
  const column = {
    column: "a_column_with_a_very_long_name",
    kind: "text",
    cells: contributions.map(() => null),
    contributions,
  };
  const page = renderModel({
    ...report,
    data: { ...report.data, effects: { subject: "y", base: 0, columns: [column] } },
  });
  const chart = `figure[aria-label="All contributions"]`;
  const [name] = select(page, `${chart} [aria-label="text"] text`);
  const downOf = (node) => Number(node.getAttribute("transform").match(/,(.*)\)/)[1]);
  const tops = select(page, `${chart} circle`).map((dot) => dot.getAttribute("cy") - dot.getAttribute("r"));
  expect(tops).toHaveLength(150);
  // From the name's middle: half of its 12 pixels, and 3 for an underscore and its outline.
  expect(Math.min(...tops) - downOf(name) - downOf(name.parentNode)).toBeGreaterThan(9);
});

test("the page of drift puts the columns that moved first, and says how", () => {
  const page = renderDrift(driftReport(), "Drift");
  expect(textsOf(page, "header p")[0]).toMatch(/^In 500 rows, 2 of 3 columns have drifted. Too few targets/);
  expect(textsOf(page, "figcaption small")[0]).toBe('"north": 80.0% in training, 50.0% now');
  expect(
    select(page, "tbody tr").map((row) => Array.from(row.children, (own) => own.textContent).slice(0, 3)),
  ).toEqual([
    ["size", "yes", "30.0%"],
    ["day", "yes", "–"],
    ["age", "no", "2.0%"],
  ]);
  const hostile = renderDrift(
    driftReport((plain) => HOSTILE + plain),
    HOSTILE,
  );
  expect(select(hostile, "script, img")).toEqual([]);
  expect(hostile).not.toMatch(/NaN|undefined/);
});

test("the table by dataset marks tiers, wins and losses, and shows no figure for a missing result", () => {
  const scores = Object.entries({ base: 10, good: 8, poor: 12, failed: null }).map(([method, error]) => ({
    dataset: "only",
    method,
    error,
    deviation: 1,
  }));
  const comparison = compareMethods(scores, { baseline: "base" });
  const page = renderStudy({ title: "", comparisons: [{ title: "", comparison }] });
  const cells = select(page, "tbody")[1].querySelectorAll("td");
  expect(Array.from(cells, (cell) => [cell.textContent.trim(), cell.className])).toEqual([
    ["8 ± 1", "win best"],
    ["10 ± 1", "tie"],
    ["missing", ""],
    ["12 ± 1", "loss"],
  ]);
  expect(textsOf(page, ".warnings li")[0]).toContain(`No result for "failed" on "only"`);
});

test("dots lie along the rank axis in proportion to the mean ranks", () => {
  const report = studyReport();
  const ranks = report.comparisons?.[0].comparison.standings.map((standing) => standing.meanRank) ?? [];
  const dots = select(renderStudy(report), `figure[aria-label="Mean rank"] circle`);
  const [first, second, , last] = dots.map((dot) => Number(dot.getAttribute("cx")));
  expect((second - first) / (last - first)).toBeCloseTo((ranks[1] - ranks[0]) / (ranks[3] - ranks[0]), 2);
});

test("a search's gap is its best error so far above its last, and a failed trial improves nothing", () => {
  // By hand. The first search's bests are none, 3, 3, 2; the second's 8, 4.
  const gaps = gapsOf([[null, 3, null, 2], [8, 4], [null]]);
  expect(gaps.map((gap) => gap.median)).toEqual([100, 25, 50, 0]);
});

test("a single search shows each trial that has a score", () => {
  const page = renderStudy({ title: "", tunings: [{ method: "tune", searches: [[null, 3, 5, 2]] }] });
  expect(select(page, "circle")).toHaveLength(3);
  expect(page).toContain("4 trials, 1 without a score");
});

test("gain is drawn against cost, with the methods numbered from the cheapest", () => {
  const page = renderStudy(studyReport());
  expect(select(page, `figure[aria-label="Gain against cost"] circle`)).toHaveLength(4);
  expect(page).toContain("1: mse; 2: quantile; 3: adaqr; 4: huber.");
});

test("costs that are nearly equal still get a numbered axis", () => {
  const report = studyReport();
  const costs = report.costs.map((cost, i) => ({ ...cost, tuningSeconds: 0, runSeconds: 18.3 + 0.3 * i }));
  const labels = `figure[aria-label="Gain against cost"] [aria-label="x-axis tick label"] text`;
  expect(textsOf(renderStudy({ ...report, costs }), labels).filter(Boolean).length).toBeGreaterThan(1);
});

test("bars carry their values", () => {
  const texts = textsOf(renderModel(modelReport()), `figure[aria-label^="Rise"] text`);
  expect(texts.slice(0, 3)).toEqual(["1.9", "0.9", "−0.1"]);
});

test("a model's page does not grow with the table", () => {
  const page = renderModel(modelReport(undefined, 20_000));
  expect(select(page, `figure[aria-label="Predicted against actual"] circle`)).toHaveLength(2000);
  expect(page).toContain("A random 2,000 of 20,000 rows");
});

test.each([
  ["study", (name?: (plain: string) => string) => renderStudy(studyReport(name))],
  ["model", (name?: (plain: string) => string) => renderModel(modelReport(name))],
  ["classifier", (name?: (plain: string) => string) => renderModel(classifierReport(name))],
])("hostile names put no tag into the page of a %s", (_, render) => {
  const page = render((plain) => HOSTILE + plain);
  expect(select(page, "script, img")).toEqual([]);
  expect(select(page, "figure, td, li")).toHaveLength(select(render(), "figure, td, li").length);
});

test("numbers keep four digits or their whole part, and zero has no sign", () => {
  expect([0, 0.0123456, -1234567.8, 2e-7].map(amount)).toEqual(["0", "0.01235", "−1,234,568", "2.00e-7"]);
  expect([-0.001, 0.25, -3].map((value) => signed(value))).toEqual(["0.00", "+0.25", "−3.00"]);
  expect([plusOrMinus(1.9, 0.05), plusOrMinus(0.223149, 0.000876), plusOrMinus(2, 0)]).toEqual([
    ["1.90", "± 0.05"],
    ["0.22315", "± 0.00088"],
    ["2"],
  ]);
  expect(plusOrMinus(0.098, 0.01)).toEqual(["0.098", "± 0.010"]);
  expect(plusOrMinus(0.09812, 0.01003)).toEqual(["0.098", "± 0.010"]);
  expect([1.234, 150, 9000].map(duration)).toEqual(["1.23 s", "2.5 min", "2.5 h"]);
});
