import { expect, test } from "vitest";
import { drawRows, prepared } from "./fixtures/tables.js";
import { cutFolds } from "./folds.js";

/** Each row's target is its number, so that a fold's targets tell its rows. */
const rows = drawRows(60).map((row, y) => ({ ...row, y, shop: `s${y % 10}`, day: y / 2 }));
const sorted = (values: Iterable<number>) => [...values].sort((a, b) => a - b);
const all = [...rows.keys()];

test("each row is held out once, and learnt from in the other folds", () => {
  const { folds, description } = cutFolds(prepared(rows), 3, 0);
  expect(description).toBe("3 folds");
  expect(sorted(folds.flatMap(({ validation }) => [...validation.targets]))).toEqual(all);
  for (const { train, validation } of folds) {
    expect(sorted([...train.targets, ...validation.targets])).toEqual(all);
    expect([...validation.table.columns[0].values]).toEqual([...validation.targets].map((y) => rows[y].a));
  }
});

test("the seed decides the folds", () => {
  const held = (seed) => cutFolds(prepared(rows), 3, seed).folds[0].validation.targets;
  expect(held(1)).toEqual(held(1));
  expect(held(1)).not.toEqual(held(2));
});

test.each([
  ["a group", rows, { group: "shop" }, (y) => y % 10, "5 folds, in whole groups"],
  ["a row and its copy", [...rows, ...rows], {}, (y) => y, "5 folds, with equal rows together"],
])("%s lies on one side of every fold", (_, table, roles, keyOf, words) => {
  const { folds, description } = cutFolds(prepared(table, roles), 5, 0);
  expect(description).toBe(words);
  for (const { train, validation } of folds) {
    const learnt = new Set(train.targets.map(keyOf));
    expect([...validation.targets].filter((y) => learnt.has(keyOf(y)))).toEqual([]);
  }
});

test("a time holds out the latest fifth", () => {
  const { folds, description } = cutFolds(prepared(rows.toReversed(), { time: "day" }), 1, 0);
  expect([description, sorted(folds[0].validation.targets)]).toEqual(["the latest fifth", all.slice(48)]);
});

test("a second split in time lies within the first one's training rows", () => {
  const { folds } = cutFolds(prepared(rows, { time: "day" }), 2, 0);
  expect(folds.map(({ train, validation }) => [sorted(train.targets), sorted(validation.targets)])).toEqual([
    [all.slice(0, 48), all.slice(48)],
    [all.slice(0, 38), all.slice(38, 48)],
  ]);
});

test("two days leave no room for a second split", () => {
  const days = rows.map((row) => ({ ...row, day: Number(row.y >= 45) }));
  expect(cutFolds(prepared(days, { time: "day" }), 2, 0).folds).toHaveLength(1);
});

test("the user's validation rows are the one fold, and no training row is held out", () => {
  const { folds } = cutFolds(prepared(rows.slice(10), { validation: rows.slice(0, 10) }), 5, 0);
  expect(folds.map(({ train, validation }) => [[...train.targets], [...validation.targets]])).toEqual([
    [all.slice(10), all.slice(0, 10)],
  ]);
});
