import { mean } from "@quantab/core";
import { loadModel as loadPortably } from "@quantab/model";
import { beforeAll, describe, expect, test } from "vitest";
import { knownClasses } from "./fixtures/known-classes.js";
import { fit } from "./index.js";

const { rows } = knownClasses(1500, 1);
const fresh = knownClasses(1500, 2);
const some = fresh.rows.slice(0, 64);
const SMALL = { target: "y", backbone: { name: "mlp", layers: 1, width: 16 }, training: { epochs: 12 } };
const codes = ({ warnings }) => warnings.map(({ code }) => code);
async function distance(model) {
  const { probabilities } = await model.predictAsync(fresh.rows);
  return mean(probabilities.flatMap((row, i) => row.map((p, c) => Math.abs(p - fresh.truth[i][c]))));
}

describe("a model of classes", () => {
  let model: Awaited<ReturnType<typeof fit>>;
  beforeAll(async () => {
    model = await fit(rows, { target: "y", preset: "fast" });
  });

  test("comes near the true probabilities, of which the frequencies are 0.19 away", async () => {
    expect([model.task, model.classes]).toEqual(["classification", ["high", "low", "rare"]]);
    expect(await distance(model)).toBeLessThan(0.05);
    expect(model.summary.validationError).toBeLessThan(0.8 * model.summary.baselineError);
  });

  test("gives labels, positions and probabilities that agree, and none that is 0 or 1", () => {
    const odd = [...some.slice(0, 5), { a: 1e9, b: -1e9, noise: 0, site: "site 2" }];
    const [labels, positions] = [model.labels(odd), model.predict(odd)];
    for (const [i, row] of model.probabilities(odd).entries()) {
      expect(row[0] + row[1] + row[2]).toBeCloseTo(1, 12);
      expect(row.every((p) => p > 0 && p < 1)).toBe(true);
      expect([positions[i], labels[i]]).toEqual([row.indexOf(Math.max(...row)), model.classes[positions[i]]]);
    }
    expect([model.labels([]), model.probabilities([]), model.sets([], 0.9)]).toEqual([[], [], []]);
  });

  test("has sets that cover each class, the rare one too, and grow with the level", async () => {
    const { scores, byClass } = await model.evaluate(fresh.rows);
    expect(Math.abs(scores.setCoverage90 - 0.9)).toBeLessThan(0.04);
    for (const { setCoverage90 } of byClass) expect(setCoverage90).toBeGreaterThan(0.78);
    const [{ sets: narrow }, { sets: wide }] = await Promise.all(
      [0.5, 0.9].map((sets) => model.predictAsync(fresh.rows, { sets })),
    );
    expect(
      narrow.every((set, row) => set.length > 0 && set.every((label) => wide[row].includes(label))),
    ).toBe(true);
    expect(mean(wide.map((set, row) => Number(set.includes(fresh.rows[row].y))))).toBeCloseTo(
      scores.setCoverage90,
      2,
    );
  });

  test("is served the same from its bytes, without native code", async () => {
    const served = loadPortably(model.toBytes());
    expect(served.probabilities(some)).toEqual(model.probabilities(some));
    const { sets, labels, probabilities } = await served.predictAsync(some, { sets: 0.9 });
    expect([sets, labels]).toEqual([model.sets(some, 0.9), model.labels(some)]);
    const native = (await model.predictAsync(some)).probabilities.flat();
    expect(Math.max(...probabilities.flat().map((p, i) => Math.abs(p - native[i])))).toBeLessThan(1e-4);
  });

  test("falls back towards the frequencies for a row that lacks what training always had", async () => {
    const { probabilities, warnings } = await model.predictAsync([
      { a: null, b: null, noise: null, site: null },
    ]);
    const frequencies = model.classes.map((label) => mean(rows.map(({ y }) => Number(y === label))));
    // A typical row is rare a third as often as rows are on average.
    for (const [c, p] of probabilities[0].entries())
      expect(Math.abs(p / frequencies[c] - 1)).toBeLessThan(0.45);
    expect(warnings.map(({ column }) => column)).toContain("a");
  });

  test("counts and names a label that it has never met", async () => {
    const odd = fresh.rows.slice(0, 50).map((row, i) => (i < 3 ? { ...row, y: "medium" } : row));
    const { scores, warnings } = await model.evaluate(odd);
    expect(scores.rows).toBe(50);
    expect(warnings).toContainEqual(
      expect.objectContaining({
        message: expect.stringContaining('"medium"'),
        details: expect.objectContaining({ count: 3 }),
      }),
    );
  });

  test("explains by log loss, with the noise last", async () => {
    const { importances } = await model.explain(fresh.rows.slice(0, 512));
    expect([importances[0].column, importances[3].column]).toEqual(["a", "noise"]);
  });

  test("refuses quantiles, and a level outside (0, 1)", () => {
    expect(() => model.quantiles(rows, [0.5])).toThrow(/no quantiles/);
    expect(() => model.sets(rows, 90)).toThrow(/between 0 and 1/);
  });
});

test.each([
  ["focal", { objective: "focal" }],
  ["brier", { objective: "brier" }],
  ["label smoothing", { objective: { name: "cross-entropy", smoothing: 0.2 } }],
  ["AdamW", { optimizer: { name: "adamw", lr: 0.01 } }],
  ["paper", { preset: "paper" }],
  ["TabM", { backbone: { name: "tabm", members: 4, layers: 1, width: 16 } }],
  ["RealMLP", { backbone: { name: "realmlp", layers: 1, width: 16 } }],
  ["TabPack", { backbone: { name: "tabpack", members: 2, width: 16 } }],
])("learns classes with %s", async (_, options) => {
  expect(await distance(await fit(rows, { ...SMALL, ...options }))).toBeLessThan(0.085);
});

test("one seed gives the same bytes on any number of threads", async () => {
  const options = { target: "y", preset: "fast", validation: some, training: { epochs: 2 } };
  const [one, two] = [
    await fit(rows, { ...options, threads: 1 }),
    await fit(rows, { ...options, threads: 2 }),
  ];
  expect(Buffer.compare(one.toBytes(), two.toBytes())).toBe(0);
});

test("weights move the probabilities, and calibration does not undo that", async () => {
  const weighted = rows.map((row) => ({ w: row.y === "high" ? 4 : 1, noise: row.noise, y: row.y }));
  const model = await fit(weighted, { ...SMALL, weight: "w" });
  const share = mean(weighted.map(({ w, y }) => w * Number(y === "high"))) / mean(weighted.map(({ w }) => w));
  expect(Math.abs(mean(model.probabilities(weighted).map(([high]) => high)) - share)).toBeLessThan(0.04);
});

test.each([
  [{ time: "day" }, /latest fifth/],
  [{ group: "day" }, /whole groups/],
  [{ validation: [...fresh.rows, { ...rows[0], y: "medium" }], ignore: ["day"] }, /validation rows/],
])("holds rows out as it is told", async (options, heldOut) => {
  const dated = rows.map((row, i) => ({ ...row, day: Math.floor(i / 30) }));
  const { summary } = await fit(dated, { ...SMALL, ...options });
  expect(summary.heldOut).toMatch(heldOut);
  expect(summary.validationError).toBeLessThan(0.9 * summary.baselineError);
});

describe("the target", () => {
  const QUICK = { ...SMALL, training: { epochs: 1 } };
  const tableOf = (cells) =>
    Array.from({ length: 60 }, (_, i) => ({ x: (i * 7) % 61, y: cells[i % cells.length] }));
  const numbers = Array.from({ length: 60 }, (_, i) => String(1.5 * i));

  test.each([
    [["yes", "Yes ", "Y", "yes", "no", "no", "N", "", null], undefined, ["no", "yes"]],
    [[true, false], undefined, ["false", "true"]],
    [["1", "0", "1", "0", "yes"], undefined, ["0", "1"]],
    [["<=50K", ">50K"], undefined, ["<=50K", ">50K"]],
    [["1st", "2nd", "3rd"], undefined, ["1st", "2nd", "3rd"]],
    [["none", "some", "many", "3"], undefined, ["3", "many", "none", "some"]],
    [[10, 2, 1], "classification", ["1", "2", "10"]],
  ])("%j has the classes that it means", async (cells, task, classes) => {
    expect((await fit(tableOf(cells), { ...QUICK, task })).classes).toEqual(classes);
  });

  test("of a few whole values stays a quantity, with a line about --task unless that is given", async () => {
    const model = await fit(tableOf([1, 2, 3]), QUICK);
    expect(model.task).toBe("regression");
    expect(model.warnings.filter(({ message }) => message.includes("--task"))).toHaveLength(1);
    expect(codes(await fit(tableOf([1, 2, 3]), { ...QUICK, task: "regression" }))).not.toContain(
      "few_values",
    );
    expect(() => model.probabilities(rows)).toThrow(/predicts numbers/);
  });

  test.each([
    [numbers.with(7, "oops"), "not_a_number", /row 8 holds "oops"/],
    [numbers.map((cell, i) => (i % 5 < 3 ? "on request" : cell)), "not_a_number", /on request/],
    [["0", "1", "2", "3 or more"], "not_a_number", /--task classification/],
    [numbers.map((_, i) => `person ${i}`), "too_many_classes", /60 different values in 60 rows/],
    [["same", "Same", ""], "one_class", /"same" in every row/],
  ])("is refused with the reason (%#)", async (cells, code, message) => {
    await expect(fit(tableOf(cells), QUICK)).rejects.toMatchObject({
      code,
      message: expect.stringMatching(message),
    });
  });

  test("keeps a class of one row, with a warning that names the row", async () => {
    const model = await fit(tableOf(["cat", "dog"]).with(4, { x: 3, y: "dgo" }), {
      target: "y",
      members: [{ backbone: SMALL.backbone, training: QUICK.training }],
    });
    expect(model.classes).toEqual(["cat", "dgo", "dog"]);
    expect(model.warnings.find(({ code }) => code === "rare_class").message).toMatch(/"dgo".*row 5/);
  });

  test("refuses an objective of the other task by name", async () => {
    await expect(fit(rows, { target: "y", objective: "mse" })).rejects.toThrow(
      /mse.* cannot do classification/,
    );
    await expect(fit(rows, { target: "a", objective: "focal" })).rejects.toThrow(
      /focal.* cannot do regression/,
    );
  });
});
