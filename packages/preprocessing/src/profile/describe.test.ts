import { createGenerator, deviation, mean } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { expect, test } from "vitest";
import { conform } from "../conform.js";
import { inferSchema } from "../infer-schema.js";
import { describeColumns } from "./describe.js";

function profileOf(count, make) {
  const generator = createGenerator(0);
  const rows = Array.from({ length: count }, (_, row) => make(generator, row));
  const table = tableFromRows(rows);
  const { schema } = inferSchema(table, { exclude: [], categorical: [], literal: true });
  const train = { table: conform(table, schema).table, targets: new Float64Array(count) };
  const { columns } = describeColumns(train, schema);
  return { rows, ...Object.fromEntries(schema.columns.map(({ name }, i) => [name, columns[i]])) };
}

const correlation = (a, b) =>
  (mean(a.map((value, i) => value * b[i])) - mean(a) * mean(b)) / deviation(a) / deviation(b);

test("the background has the columns' means, deviations and correlations", () => {
  const { x, near, apart, side } = profileOf(3000, ({ normal }) => {
    const x = normal();
    return { x, near: 10 + 0.8 * x + 0.6 * normal(), apart: normal(), side: x > 0 ? "right" : "left" };
  });
  expect(mean(near.background)).toBeCloseTo(10, 1);
  expect(deviation(near.background)).toBeCloseTo(1, 1);
  expect(correlation(x.background, near.background)).toBeCloseTo(0.8, 1);
  expect(correlation(x.background, apart.background)).toBeCloseTo(0, 1);
  // The correlation of a normal variable with its sign is √(2/π).
  expect(correlation(x.background, side.background)).toBeCloseTo(Math.sqrt(2 / Math.PI), 1);
});

test("gaps and common values keep their shares, and a flag is never a fraction", () => {
  const { flag, holed } = profileOf(1600, ({ normal }, row) => ({
    flag: Number(row % 100 >= 3),
    holed: row % 4 === 0 ? null : normal(),
  }));
  expect(flag).toMatchObject({ cuts: [0.5], counts: [48, 1552] });
  expect(flag.background.toSorted()).toEqual([0, 0, ...new Array(62).fill(1)]);
  expect(holed.background.filter((cell) => cell === null)).toHaveLength(16);
  expect(holed.counts).toEqual(new Array(16).fill(75));
});

test.for([6, 16, 40, 200])("of %i rows, no value and no rare label is kept", (count) => {
  const { rows, x, name } = profileOf(count, ({ normal }, row) => ({ x: normal(), name: `n${row >> 1}` }));
  const kept = [...x.cuts, ...x.background];
  expect(rows.filter((row) => kept.includes(row.x))).toEqual([]);
  expect(Math.min(...x.counts)).toBeGreaterThanOrEqual(5);
  expect(new Set(x.background).size).toBeLessThanOrEqual(count / 5);
  // The code after the last label's stands for any unseen one.
  expect(new Set(name.background)).toEqual(new Set([count / 2]));
});

test("a date is a clock, and so is a number that moves with it", () => {
  const { day, year, x } = profileOf(900, ({ normal }, row) => {
    const day = new Date(Date.UTC(2020, 0, row + 1));
    return { day, year: day.getUTCFullYear(), x: normal() };
  });
  expect([day.clock, year.clock, x.clock]).toEqual([true, true, undefined]);
});
