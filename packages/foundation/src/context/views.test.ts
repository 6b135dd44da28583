import { createGenerator } from "@quantab/core";
import { expect, test } from "vitest";
import { digitsOf, groupSizes } from "./class-tree.js";
import { drawViews } from "./views.js";

const draw = (count: number, features: number, classes: number, maxColumns = features) =>
  drawViews({ count, features, classes, maxColumns }, createGenerator(3));

test("one view is the table as it is, and more views only add to it", () => {
  expect(draw(1, 3, 4)).toEqual([{ columns: [0, 1, 2], shift: 0, normaliser: "none" }]);
  expect(draw(32, 9, 3).slice(0, 7)).toEqual(draw(7, 9, 3));
});

test("there are 2 · features · classes distinct views, whose orders form a Latin square", () => {
  expect(new Set(draw(100, 5, 3).map((view) => JSON.stringify(view))).size).toBe(30);
  const orders = draw(100, 5, 0).filter(({ normaliser }) => normaliser === "none");
  for (let i = 0; i < 5; i++) {
    expect(orders[i].columns.toSorted()).toEqual([0, 1, 2, 3, 4]);
    expect(orders.map(({ columns }) => columns[i]).toSorted()).toEqual([0, 1, 2, 3, 4]);
  }
});

test("views of a table that is too wide each take a different part of it", () => {
  const views = draw(8, 100, 0, 30);
  expect(views.map(({ columns }) => new Set(columns).size)).toEqual(new Array(8).fill(30));
  expect(new Set(views.flatMap(({ columns }) => columns)).size).toBeGreaterThan(60);
});

test("many classes are written in few digits, and cut into even groups", () => {
  // By hand: 23 classes take two digits of base 5, and 101 take three of base 5.
  expect(digitsOf(Float32Array.of(7, 22), 23, 10).map((digit) => [...digit])).toEqual([
    [2, 2],
    [1, 4],
  ]);
  expect(digitsOf(Float32Array.of(100), 101, 10).map(([digit]) => digit)).toEqual([0, 0, 4]);
  expect(groupSizes(23, 10)).toEqual([8, 8, 7]);
  expect(groupSizes(101, 10)).toEqual([11, ...new Array(9).fill(10)]);
});
