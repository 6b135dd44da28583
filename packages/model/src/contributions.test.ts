import { createGenerator, mean } from "@quantab/core";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import { expect, test } from "vitest";
import { contributionsOf } from "./contributions.js";

/** Explains `f` at `x`, against 16 background rows. */
function explain(f, x) {
  const generator = createGenerator(0);
  const backgrounds = x.map(() => Array.from({ length: 16 }, generator.normal));
  const table = {
    rows: 1,
    columns: x.map((cell, i) => ({ name: `${i}`, kind: "number", values: Float64Array.of(cell) })),
  };
  const estimate = ({ rows, columns }) => ({
    values: new Float64Array(rows).map((_, row) => f(columns.map(({ values }) => values[row]))),
  });
  const profile = { columns: backgrounds.map((background) => ({ background })) };
  const steps = contributionsOf(
    table,
    estimate(table),
    { profile, answers: taskOf({ target: "y" }).answers({}) },
    {},
  );
  let step = steps.next();
  while (!step.done) step = steps.next(estimate(step.value));
  return { found: step.value[0], backgrounds };
}

test.for([7, 20, 70])(
  "walks among %i columns are exact for pairs, and give an unused column nothing",
  (columns) => {
    const x = Array.from({ length: columns }, (_, i) => 1 + i / 10);
    const { found, backgrounds } = explain((row) => 3 * row[0] * row[5] + row[2] ** 2, x);
    const [a, , c, , , b] = backgrounds;
    // Of two players, each gets its own change at the mean of the other's two values.
    expect(found.c_0).toBeCloseTo(mean(a.map((own, k) => (3 * (x[0] - own) * (x[5] + b[k])) / 2)), 12);
    expect(found.c_5).toBeCloseTo(mean(b.map((own, k) => (3 * (x[5] - own) * (x[0] + a[k])) / 2)), 12);
    expect(found.c_2).toBeCloseTo(x[2] ** 2 - mean(c.map((own) => own ** 2)), 12);
    expect(found.c_1).toBe(0);
  },
);

test("a game of six columns is enumerated", () => {
  // Four columns that only act together share equally, and the fifth keeps its own.
  const { found } = explain(
    (row) => Number(row.slice(0, 4).every((cell) => cell === 9)) + Number(row[4] === 9),
    new Array(6).fill(9),
  );
  expect(Object.values(found)).toEqual(
    [0, 0.25, 0.25, 0.25, 0.25, 1, 0].map((value) => expect.closeTo(value, 12)),
  );
});

test("three columns that only act together get about a third each", () => {
  const { found } = explain(
    (row) => Number(row[0] === 9 && row[1] === 9 && row[2] === 9),
    new Array(9).fill(9),
  );
  // One walk and its reverse give ½, ½ and 0, so 16 such pairs have a standard error of 0.06.
  for (const name of ["c_0", "c_1", "c_2"]) expect(Math.abs(found[name] - 1 / 3)).toBeLessThan(0.15);
});
