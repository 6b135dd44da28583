import { readFileSync } from "node:fs";
import { createGenerator, type Row, selectRows } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { conform, inferSchema } from "@quantab/preprocessing";
import { expect, test } from "vitest";
import { linear } from "./index.js";

const oracle = JSON.parse(readFileSync(new URL("fixtures/scikit-learn.json", import.meta.url), "utf8"));
const times = (count, make) => Array.from({ length: count }, (_, row) => make(row));

/** Fits the first `cut` rows, and judges on the others if they have targets. */
async function learn(rows: Row[], targets: number[], cut: number, options = {}, context = {}) {
  const source = tableFromRows(rows);
  const text = "note" in rows[0] ? ["note"] : [];
  const { table } = conform(source, inferSchema(source, { exclude: [], categorical: [], text }).schema);
  const part = (from, to) => ({
    table: selectRows(
      table,
      times(to - from, (row) => from + row),
    ),
    targets: Float64Array.from(targets.slice(from, to)),
  });
  const [estimator, rest] = [linear(options), part(cut, rows.length)];
  const { weights, ...others } = context as { weights?: Float64Array };
  const fitted = await estimator.fit({
    ...{
      classes: 0,
      train: { ...part(0, cut), weights },
      validation: targets.length > cut ? rest : undefined,
    },
    ...others,
  } as never);
  const { values } = estimator.restore(fitted, {} as never).estimate(rest.table, { spread: false });
  return { fitted, values: [...values], penalty: (fitted.state as { penalty: number }).penalty };
}

test.each(oracle.cases)(
  "agrees with scikit-learn on weighted numbers, levels and text: $classes classes",
  async (own) => {
    const options = {
      penalty: oracle.penalty,
      numberScale: 1,
      textScale: 1,
      tolerance: 1e-14,
      iterations: 2000,
    };
    const context = { classes: own.classes, weights: Float64Array.from(oracle.weights) };
    const { values, penalty } = await learn(oracle.rows, own.targets, 60, options, context);
    expect(values).toEqual(own.expected.map((value) => expect.closeTo(value, 4)));
    expect(penalty).toBe(oracle.penalty);
  },
);

test("carries a trend and a weekday's effect a year past the training dates", async () => {
  // 1 January 2024 was a Monday.
  const days = [...times(200, (day) => day), 565, 566, 567];
  const rows = days.map((day) => ({ date: new Date(Date.UTC(2024, 0, 1 + day)) }));
  const truth = days.map((day) => 10 + 2 * day + (day % 7 === 6 ? 30 : 0));
  const { values } = await learn(rows, truth.slice(0, 200), 200, { penalty: 1e-6 });
  expect(values).toEqual([1140, 1172, 1144].map((value) => expect.closeTo(value, 1)));
});

test("chooses a penalty near the one that is best in theory, which gives the same model when fixed", async () => {
  // With levels' effects of variance 1 under noise of variance 9, the Bayes estimate has a penalty of 9.
  const generator = createGenerator(1);
  const effects = times(400, () => generator.normal());
  const rows = times(8000, (row) => ({ shop: `s${row % 400}` }));
  const targets = times(8000, (row) => effects[row % 400] + 3 * generator.normal());
  const chosen = await learn(rows, targets, 4000);
  expect(chosen.penalty).toBeGreaterThan(5);
  expect(chosen.penalty).toBeLessThan(16);
  expect([...chosen.fitted.heldOut.estimate.values]).toEqual(chosen.values);
  const fixed = await learn(rows, targets.slice(0, 4000), 4000, { penalty: chosen.penalty });
  expect(fixed.values).toEqual(chosen.values.map((value) => expect.closeTo(value, 1)));
});

test("a class that training lacks gets a small probability, and gaps give finite ones", async () => {
  const rows = times(60, (row) => ({ x: row % 7 === 0 ? null : row % 2 }));
  const targets = times(60, (row) => (row === 59 ? 2 : row % 2));
  const { values } = await learn(rows, targets, 40, {}, { classes: 3 });
  expect(values.every((value) => value > 0 && value < 1)).toBe(true);
  expect(values[0]).toBeGreaterThan(0.8);
  expect(values[2]).toBeLessThan(0.05);
});

test("a stopped fit gives the heaviest penalty's model, and one without a penalty needs validation rows", async () => {
  const rows = times(50, (row) => ({ x: (row * 7) % 50 }));
  const targets = rows.map(({ x }) => x);
  const stopped = await learn(rows, targets, 40, {}, { signal: AbortSignal.abort() });
  expect(stopped.penalty).toBeGreaterThan(1);
  expect((await learn(rows, targets, 40)).penalty).toBeLessThan(1e-3);
  await expect(learn(rows, targets.slice(0, 40), 40)).rejects.toThrow(/needs validation rows, or a penalty/);
});

test("under a logarithm, effects multiply", async () => {
  const rows = times(120, (row) => ({ size: row % 2 ? "large" : "small", town: `town ${row % 3}` }));
  // The logarithm is taken of the target plus a twentieth of its mean, which is 1 here.
  const products = times(120, (row) => (row % 2 ? 5 : 1) * [1, 2, 4][row % 3] * 3 - 1);
  const options = { logarithm: true, penalty: 1e-9, tolerance: 1e-14 };
  const { values } = await learn(rows, products, 114, options);
  expect(values).toEqual(products.slice(114).map((value) => expect.closeTo(value, 3)));
});
