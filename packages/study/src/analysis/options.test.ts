import { expect, test } from "vitest";
import { checkAnalysis } from "./options.js";

test("the cohorts are the paper's unless they are given", () => {
  expect(checkAnalysis({})).toEqual({ cohorts: [5, 10] });
  expect(checkAnalysis({ cohorts: [3], uncertainty: "s" })).toEqual({ cohorts: [3], uncertainty: "s" });
});

test("a wrong option is refused with its name and its value", () => {
  expect(() => checkAnalysis({ cohort: [5] })).toThrow(/no analysis option "cohort"/);
  expect(() => checkAnalysis({ cohorts: 5 })).toThrow(/list of whole numbers from 2 to 100, not 5/);
  expect(() => checkAnalysis({ uncertainty: true })).toThrow(/the name of a column, or a configuration/);
  expect(() => checkAnalysis({ cohorts: [5, 1] })).toThrow(
    '"cohorts" must be a list of whole numbers from 2 to 100, not [5,1]',
  );
});
