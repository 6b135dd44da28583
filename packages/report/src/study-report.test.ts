import type { Entrant } from "@quantab/evaluation/internal";
import { expect, test } from "vitest";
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
