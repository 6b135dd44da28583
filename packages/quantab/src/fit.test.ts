import { createGenerator } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { MASS, penguins } from "./fixtures/penguins.js";
import { fit, loadModel } from "./index.js";

const { train, test: unseen } = penguins();
const small = {
  backbone: { name: "mlp", width: 16, layers: 1, dropout: 0 },
  optimizer: { name: "adamw", lr: 0.02 },
};
const rowsOf = (count, make) => {
  const generator = createGenerator(count);
  return Array.from({ length: count }, (_, i) => make(generator, i));
};

describe("a preset's pack", async () => {
  const options = { target: MASS, preset: "fast", seed: 5 };
  const frozen = Object.freeze(train.map((row) => Object.freeze({ ...row })));
  const model = await fit(frozen, { ...options, threads: 2 });

  test("is selected and calibrated on every row, and beats the mean on new ones", async () => {
    expect([model.summary.heldOutRows, model.calibration.rows]).toEqual([train.length, train.length]);

    const { scores } = await model.evaluate(unseen);
    expect(scores.r2).toBeGreaterThan(0.75);
    expect(scores.coverage90).toBeGreaterThan(0.8);
  });

  test("has the same bytes on one thread as on two", async () => {
    const alone = await fit(train, { ...options, threads: 1 });
    expect(Buffer.compare(alone.toBytes(), model.toBytes())).toBe(0);
  });

  test("predicts the same after loading, and for a row alone as in a batch", async () => {
    const loaded = loadModel(model.toBytes());
    expect(unseen.flatMap((row) => loaded.predict([row]))).toEqual(model.predict(unseen));
    expect(loaded.quantiles([unseen[70]], [0.1, 0.9])[0]).toEqual(model.quantiles(unseen, [0.1, 0.9])[70]);
    const [batch, single] = await Promise.all([unseen, [unseen[7]]].map((rows) => model.predictAsync(rows)));
    expect(single.predictions[0]).toBe(batch.predictions[7]);
    expect(batch.predictions[7]).toBeCloseTo(model.predict(unseen)[7], 1);
  });

  test("matches columns by name, and names one that is missing", async () => {
    const reversed = unseen.map((row) =>
      Object.fromEntries([["extra", 1], ...Object.entries(row).reverse()]),
    );
    expect(model.predict(reversed)).toEqual(model.predict(unseen));
    const { warnings } = await model.predictAsync(unseen.map(({ Island, ...rest }) => rest));
    expect(warnings).toContainEqual(expect.objectContaining({ code: "missing_column", column: "Island" }));
    expect(model.predict([])).toEqual([]);
  });

  test("refuses a level outside (0, 1), and warns of one that too few rows support", async () => {
    expect(() => model.quantiles(unseen, [95])).toThrow(/between 0 and 1/);
    const { warnings } = await model.predictAsync(unseen, { quantiles: [0.5, 0.999] });
    expect(warnings).toContainEqual(expect.objectContaining({ message: expect.stringMatching(/needs 999/) }));
  });
});

test("row weights move the prediction to the weighted mean", async () => {
  // Half the rows are 0 with weight 9, and half are 10 with weight 1.
  const rows = rowsOf(800, (generator, i) => ({ x: generator.normal(), y: 10 * (i % 2), w: i % 2 ? 1 : 9 }));
  const model = await fit(rows, { ...small, target: "y", weight: "w", objective: "mse" });
  expect(Math.abs(model.predict([{ x: 0 }])[0] - 1)).toBeLessThan(0.6);
  await expect(fit([...rows, { x: 0, y: 0, w: -1 }], { target: "y", weight: "w" })).rejects.toThrow(
    /-1 in row 801/,
  );
});

test("holding out whole groups shows the error that random rows would hide", async () => {
  // The target is noise that a shop's rows share, and `code` gives the shop away.
  const levels = rowsOf(30, (generator) => generator.normal());
  const rows = rowsOf(600, (_, i) => ({ shop: `s${i % 30}`, code: `c${i % 30}`, y: levels[i % 30] }));
  const errorWith = async (options) =>
    (await fit(rows, { ...small, target: "y", ...options })).summary.validationError;
  expect(await errorWith({ ignore: ["shop"] })).toBeLessThan(0.2);
  expect(await errorWith({ group: "shop" })).toBeGreaterThan(0.4);
});

test("with a time column, the latest rows are the held-out ones", async () => {
  const rows = rowsOf(100, (_, i) => ({ day: new Date(Date.UTC(2024, 0, 100 - i)), y: i < 20 ? 7 : i % 2 }));
  const { summary } = await fit(rows, { ...small, target: "y", time: "day", training: { epochs: 1 } });
  expect([summary.heldOutRows, summary.baselineError]).toEqual([20, 6.5]);
});

test.each([null, "Summe"])("a last row of totals labelled %s is left out", async (label) => {
  const rows = rowsOf(40, (generator, i) => ({ x: generator.normal(), z: generator.normal(), y: i }));
  const options = { ...small, target: "y", training: { epochs: 2 } };
  const [clean, summed] = await Promise.all(
    [rows, [...rows, { x: label, z: null, y: 780 }]].map((table) => fit(table, options)),
  );
  expect(summed.predict(rows)).toEqual(clean.predict(rows));
  expect(summed.warnings.map(({ code }) => code)).toContain("total_row");
});

test("importance finds the columns that matter, by their own names", async () => {
  const rows = rowsOf(500, (generator) => {
    const [big, useless, kind] = [generator.normal(), generator.normal(), generator.integer(2)];
    return { useless, kind: ["a", "b"][kind], big, y: 3 * big + 2 * kind };
  });
  const { importances } = await (await fit(rows, { ...small, target: "y" })).explain(rows);
  expect(importances.map(({ column }) => column)).toEqual(["big", "kind", "useless"]);
  // Shuffling x in y = 3x leaves an error of 3·√2.
  expect(importances[0].importance / (3 * Math.SQRT2)).toBeCloseTo(1, 0.7);
});

describe("a fit that would never end", () => {
  const endless = { ...small, target: MASS, training: { epochs: 1e9, earlyStopping: false } };

  test("is ended by its signal, with a calibrated model, and lets timers run", async () => {
    const stop = new AbortController();
    const onProgress = ({ epoch }) => epoch === 20 && setTimeout(() => stop.abort());
    const model = await fit(train, { ...endless, signal: stop.signal, onProgress });
    expect(model.warnings.map(({ code }) => code)).toContain("stopped_early");
    expect(model.summary.validationError).toBeLessThan(model.summary.baselineError / 2);
    const [[low, high]] = model.quantiles(unseen, [0.05, 0.95]);
    expect(low).toBeLessThan(high);
  });

  test("is ended by a time limit, however short, even in a pack", async () => {
    const model = await fit(train, { target: MASS, training: endless.training, timeLimitMs: 1 });
    expect(model.predict(unseen).every(Number.isFinite)).toBe(true);
  });

  test("never starts if its signal has fired", async () => {
    await expect(fit(train, { ...endless, signal: AbortSignal.abort(new Error("enough")) })).rejects.toThrow(
      "enough",
    );
  });
});

test.each([
  [{ traget: MASS }, /no option "traget".*"target"/],
  [{ target: MASS, seed: "1" }, /"seed" must be a whole number/],
  [{ target: MASS, training: { epoch: 3 } }, /no training option "epoch".*"epochs"/],
  [{ target: MASS, task: "classification", objective: "mse" }, /cannot do classification/],
  [{ target: MASS, weight: MASS }, /both the target and the weight/],
  [{ target: MASS, validation: [{ [MASS]: 1 }] }, /In the validation rows.*"Species"/],
])("refuses %j", async (options, message) => {
  await expect(fit(train, options)).rejects.toThrow(message);
});
