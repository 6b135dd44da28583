import { createGenerator } from "@quantab/core";
import { expect, test } from "vitest";
import { fitTiny, sample } from "../fixtures/fits.js";
import { errorOf } from "../scores.js";
import { columnSelector } from "./columns.js";

const PLANTED = [7, 950, 1999];
const sum = (x: number[]) => x[7] - x[950] + x[1999];
const select = (columnScorer: string, classes: number, rule: (x: number[]) => number) =>
  columnSelector({ columns: 3, columnScorer }, classes, createGenerator(0))(sample("wide", 300, 2000, rule));

test.each(["gain", "correlation"])("%s finds three planted columns among 2,000, for both tasks", (scorer) => {
  expect(select(scorer, 0, sum)).toEqual(PLANTED);
  expect(select(scorer, 2, (x) => Number(sum(x) > 0))).toEqual(PLANTED);
});

test("only the trees' gain finds effects that do not rise or fall", () => {
  const folded = (x: number[]) => sum(x.map((value) => Math.min(Math.abs(value), 1.5)));
  expect(select("gain", 0, folded)).toEqual(PLANTED);
  expect(select("correlation", 0, folded)).not.toEqual(PLANTED);
});

test("a model on the selected columns learns, and one on the random control does not", async () => {
  const [train, unseen] = [sample("train", 200, 2000, sum), sample("test", 100, 2000, sum)];
  const errors = [];
  for (const columnScorer of ["gain", "random"]) {
    const { predict, said } = await fitTiny({ columns: 4, columnScorer }, train);
    expect(said).toContain("Kept 4 of 2000 columns: ");
    errors.push(errorOf(0, predict(unseen.table), unseen.targets));
  }
  // The target's deviation is √3.
  expect(errors[0]).toBeLessThan(0.6);
  expect(errors[1]).toBeGreaterThan(1.5);
});
