import { createGenerator, mean } from "@quantab/core";
import { beforeAll, describe, expect, test } from "vitest";
import { fit, loadModel, type Model } from "./index.js";

const draw = (count, target, seed = 0) => {
  const random = createGenerator(seed);
  return Array.from({ length: count }, () => {
    const row = { a: random.normal(), b: random.normal(), c: random.normal() };
    return { ...row, y: target(row, random) };
  });
};
const noisy = ({ a, b }, random) => a + b + 0.5 * random.normal();
const [train, fresh] = [draw(250, noisy), draw(600, noisy, 1)];
const FAST = { target: "y", preset: "fast" };
const TINY = {
  target: "y",
  backbone: { name: "mlp", layers: 1, width: 32 },
  optimizer: { name: "adamw", lr: 0.02 },
  training: { epochs: 15 },
};
const scoresOf = async (model, rows) => (await model.evaluate(rows)).scores;
const warningOf = ({ warnings }, code) => warnings.find((warning) => warning.code === code);

describe("repeated rows", () => {
  const rows = [train, train, train, train].flat();

  test("stay on one side of a split, so that intervals cover new rows", async () => {
    const model = await fit(rows, FAST);
    expect(model.summary.validationError).toBeGreaterThan(0.45);
    expect((await scoresOf(model, fresh)).coverage90).toBeGreaterThan(0.84);
  });

  test("only draw a warning under the paper's protocol, or across the user's own split", async () => {
    const paper = await fit(rows, { ...TINY, preset: "paper" });
    expect(warningOf(paper, "repeated_rows").details.count).toBe(750);
    expect(paper.summary.heldOut).toBe("a random fifth");
    const given = await fit(train, { ...TINY, validation: train.slice(0, 30) });
    expect(warningOf(given, "repeated_rows").message).toMatch(/30 of the 30 validation rows/);
  });

  test("of a few kinds, with differing targets, give each kind's mean", async () => {
    // By hand: each plan's ratings cycle through its number plus 0, 1, 2, 3 and 4.
    const ratings = Array.from({ length: 300 }, (_, i) => ({ plan: "abc"[i % 3], y: (i % 3) + (i % 5) }));
    const model = await fit(ratings, FAST);
    const errors = model.predict(ratings.slice(0, 3)).map((value, plan) => Math.abs(value - plan - 2));
    expect(Math.max(...errors)).toBeLessThan(0.3);
  });
});

test("a wild target is named and left out, and under the paper's protocol only named", async () => {
  const rows = train.with(9, { ...train[9], y: null }).with(41, { ...train[41], y: 8888888 });
  const model = await fit(rows, TINY);
  expect(warningOf(model, "wild_target").message).toMatch(/"y" is 8888888 in row 42,.*Left out/);
  expect((await scoresOf(model, fresh)).rmse).toBeLessThan(0.7);
  const paper = await fit(rows, { ...TINY, preset: "paper" });
  expect([warningOf(paper, "wild_target").details.rows, paper.summary.rows]).toEqual([[42], 249]);
  const validation = [...fresh.slice(0, 50), { ...fresh[0], y: -999 }];
  expect(warningOf(await fit(train, { ...TINY, validation }), "wild_target").message).toMatch(
    /validation.*row 51/,
  );
});

test("a sentinel among the targets is named", async () => {
  const rows = train.map((row, i) => (i % 100 === 7 ? { ...row, y: -999 } : row));
  expect(warningOf(await fit(rows, TINY), "wild_target")?.details.rows).toEqual([8, 108, 208]);
});

test("a column that gives the target away is named", async () => {
  const model = await fit(
    train.map((row) => ({ ...row, total: 1.2 * row.y })),
    TINY,
  );
  expect(model.warnings).toMatchObject([{ code: "possible_leak", details: { columns: ["total"] } }]);
});

describe("on a target that is mostly zero", () => {
  const claims = draw(3000, ({ a }, random) =>
    random.uniform() < 0.02 ? Math.exp(a / 2 + random.normal()) : 0,
  );
  const options = { ...TINY, objective: { name: "quantile", quantiles: 8 } };
  const ratioOf = async (model) =>
    mean((await model.predictAsync(claims)).predictions) / mean(claims.map(({ y }) => y));

  test("the mean prediction is the mean target", async () => {
    expect(Math.abs((await ratioOf(await fit(claims, options))) - 1)).toBeLessThan(0.15);
  });

  test("the paper's protocol keeps its bias, and says so", async () => {
    const model = await fit(claims, { ...options, preset: "paper" });
    expect(await ratioOf(model)).toBeGreaterThan(1.5);
    expect(warningOf(model, "biased_mean").column).toBe("y");
  });
});

test("a target without noise lies within its own interval", async () => {
  const rows = Array.from({ length: 200 }, (_, i) => ({ x: i % 2, y: i % 2 }));
  const { predictions, quantiles } = await (await fit(rows, FAST)).predictAsync(rows, {
    quantiles: [0.05, 0.95],
  });
  expect(predictions.filter((value, row) => value < quantiles[row][0] || value > quantiles[row][1])).toEqual(
    [],
  );
});

describe("a fitted model", () => {
  let model: Model;
  beforeAll(async () => {
    model = loadModel((await fit(train, FAST)).toBytes());
  });

  test("is the same in units of 2⁻¹⁰⁰⁰ and 2⁹⁹⁰", async () => {
    const scoresIn = async (unit) => {
      const scaled = (rows) => rows.map((row) => ({ ...row, y: row.y * unit }));
      const own = await fit(scaled(train), { ...FAST, training: { epochs: 4 } });
      const { rmse, r2, crps } = await scoresOf(loadModel(own.toBytes()), scaled(fresh));
      return [rmse / unit, r2, crps / unit];
    };
    const usual = await scoresIn(1);
    expect(usual[1]).toBeGreaterThan(0.5);
    for (const unit of [2 ** -1000, 2 ** 990])
      expect(await scoresIn(unit)).toEqual(usual.map((value) => expect.closeTo(value, 2)));
  });

  test.each([["a"], ["a", "b", "c"]].map((names) => [names]))(
    "still covers rows with gaps in %j, and warns",
    async (names) => {
      const rows = fresh.map((row) => ({ ...row, ...Object.fromEntries(names.map((name) => [name, null])) }));
      const { scores, warnings } = await model.evaluate(rows);
      expect(scores.coverage90).toBeGreaterThan(0.85);
      expect(scores.coverage90).toBeLessThan(0.97);
      expect(warnings.map(({ code, column }) => [code, column])).toEqual(
        names.map((name) => ["unseen_gap", name]),
      );
    },
  );

  test("widens an interval by what the gap hides, and for that row alone", async () => {
    const rows = [
      { a: 0, b: 0, c: 0 },
      { a: null, b: 0, c: 0 },
      { a: 0, b: 0, c: null },
    ];
    const [whole, noA, noC] = model.quantiles(rows, [0.05, 0.95]).map(([low, high]) => high - low);
    // In closed form, √(1 + 0.5²) / 0.5 = 2.2 and 1.
    expect(noA / whole).toBeGreaterThan(1.8);
    expect(noC / whole).toBeCloseTo(1, 0);
    expect(model.quantiles([rows[1]], [0.05])[0]).toEqual(model.quantiles(rows, [0.05])[1]);
    expect((await model.predictAsync(rows)).warnings.map(({ details }) => details.rows)).toEqual([[2], [3]]);
  });

  test("warns of a misspelt option", async () => {
    expect(
      warningOf(await model.predictAsync(fresh.slice(0, 1), { quantile: [0.5] }), "unknown_option").message,
    ).toMatch(/"quantile".*"quantiles"/);
  });

  test("says that one row cannot be explained", async () => {
    expect(warningOf(await model.explain(fresh.slice(0, 1)), "too_few_rows").message).toMatch(
      /needs more than 1/,
    );
  });
});
