import type { Entrant } from "@quantab/evaluation/internal";
import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { renderStudy } from "./study.js";
import { studyReportOf } from "./study-report.js";

function reportOf(methods: string[], error: number | null, effort?: Entrant["effort"]) {
  const entrants = methods.map((name) => {
    const [backbone, objective] = name.split("/");
    return {
      name,
      backbone,
      objective,
      effort,
      scores: [{ dataset: "a", split: 0, method: name, error, deviation: 0 }],
    };
  });
  return studyReportOf([{ name: "mine", entrants, warnings: [] }], {});
}

test("each backbone has a section, unless one would stand alone", () => {
  const titles = (methods: string[]) =>
    reportOf(methods, 1).comparisons?.map((part) => `${part.title}: ${part.comparison.baseline}`);
  expect(titles(["mlp/mae", "mlp/mse", "tabm/mae", "tabm/mse"])).toEqual(["mlp: mse", "tabm: mse"]);
  expect(titles(["mlp/mae", "mlp/mse", "tabicl/"])).toEqual(["Ranks: mlp/mse"]);
});

test("a study of one method shows its errors, and no ranks or gains", () => {
  const { document } = parseHTML(renderStudy(reportOf(["mlp/mse"], 0.25)));
  expect(document.querySelector("h2").textContent).toBe("Errors");
  expect(document.querySelector("tbody").textContent.trim()).toBe("a0.25");
  expect(document.querySelector("figure, .warnings")).toBeNull();
});

test("the page says which source's results are ensembles", () => {
  const entrants = [
    { name: "a", backbone: "", objective: "", scores: [{ dataset: "a", method: "a", error: 1 }] },
  ];
  const report = studyReportOf([{ name: "mine", entrants, warnings: [], ensembleSize: 5 }], {});
  expect(renderStudy(report)).toContain("Each result of mine is that of an ensemble of 5 runs.");
});

test("a study shows its searches and their cost before any result, where a table is refused", () => {
  const effort = { searches: [[2, 1]], tuningSeconds: 20, runSeconds: 0, runs: 0 };
  const spent = [
    { method: "mlp/mae", ...effort },
    { method: "mlp/mse", ...effort },
  ];
  expect(reportOf(["mlp/mae", "mlp/mse"], null, effort)).toMatchObject({
    comparisons: [],
    tunings: spent,
    costs: spent,
  });
  expect(() => reportOf(["mlp/mae", "mlp/mse"], null)).toThrow(/no result to compare/);
});

/** On each backbone, the default and three rates of each of two adapters. The second backbone takes 100 times as long. */
function sweptReport() {
  const recipes = [{}, ...["a", "b"].flatMap((adapt) => [1, 2, 3].map((rate) => ({ adapt, rate })))];
  const entrants = ["quick", "slow"].flatMap((backbone) =>
    recipes.map((recipe, i) => {
      const name = `${backbone}/${Object.values(recipe).join("") || "default"}`;
      const runSeconds = (i + 1) * (backbone === "slow" ? 100 : 1);
      const scores = ["x, 5 rows", "x"].map((dataset) => ({ dataset, method: name, error: 1 - i / 10 }));
      const effort = { searches: [], tuningSeconds: 0, runSeconds, runs: 1 };
      return {
        name,
        backbone,
        objective: "",
        scores,
        effort,
        config: { backbone: { name: backbone, ...recipe } },
      };
    }),
  );
  const samples = [{ table: "x", rows: new Map(Object.entries({ "x, 5 rows": 5, x: 50 })) }];
  return studyReportOf([{ name: "mine", entrants, warnings: [], samples }], {});
}

test("methods that differ in one number alone make a curve, with a line for each setting of the rest", () => {
  const line = (adapt: string) => ({
    label: `adapt ${adapt}`,
    points: [1, 2, 3].map((value) => ({ value, method: adapt + value })),
  });
  expect(sweptReport().comparisons?.[1].sweeps).toEqual([{ option: "rate", lines: [line("a"), line("b")] }]);
});

test("each chart names its backbone, and its cost is in that backbone's own seconds", () => {
  const { document } = parseHTML(renderStudy(sweptReport()));
  const figure = (title: string) => document.querySelector(`figure[aria-label="${title}"]`);
  const mostSeconds = (backbone: string) => {
    const ticks = figure(`${backbone}: Gain against cost`).querySelectorAll(
      '[aria-label="x-axis tick label"] text',
    );
    return Math.max(...Array.from(ticks, (tick) => Number(tick.textContent)));
  };
  expect(["quick", "slow"].map(mostSeconds)).toEqual([7, 700]);
  for (const title of ["slow: Gain against rate", "quick: Gain against rows of x"])
    expect(figure(title)).not.toBeNull();
});
