/** Columns as real tables have them are learnt from, or set aside with a note. */
import { createGenerator, type Row } from "@quantab/core";
import { expect, test } from "vitest";
import { fit } from "./index.js";

const OPTIONS = {
  target: "y",
  backbone: { name: "mlp", layers: 1, width: 32 },
  objective: "mse",
  optimizer: { name: "adamw", lr: 0.01 },
  training: { epochs: 40, batchSize: 64 },
  threads: 1,
};

const rowsOf = (count: number, make: (row: number) => Row): Row[] =>
  Array.from({ length: count }, (_, row) => make(row));
/** Within a half of each value. Every target here is a closed form of its row. */
const about = (values: number[]) => values.map((value) => expect.closeTo(value, 0));

test("a date gives the weekday", async () => {
  // 1 January 2024 was a Monday.
  const rows = rowsOf(364, (i) => ({ day: new Date(Date.UTC(2024, 0, 1 + i)), y: i % 7 >= 5 ? 10 : 0 }));
  const model = await fit(rows, OPTIONS);
  expect(model.predict([{ day: "2025-01-03" }, { day: "Jan 4, 2025" }])).toEqual(about([0, 10]));
});

test("zero-padded codes stay categories, and identifier, empty and constant columns are dropped", async () => {
  const rows = rowsOf(200, (i) => ({
    id: i + 1,
    order: `A-${i}`,
    note: null,
    country: "NO",
    code: ["007", "07", "7"][i % 3],
    y: 5 * (i % 3),
  }));
  const model = await fit(rows, OPTIONS);
  expect(model.summary.dropped.map(({ name }) => name)).toEqual(["id", "order", "note", "country"]);
  expect(model.predict([{ code: "007" }, { code: "07" }, { code: 7 }])).toEqual(about([0, 5, 10]));
});

test("a category of ten thousand levels is learnt in a small model", async () => {
  const rows = rowsOf(40_000, (i) => ({ shop: `s${i % 10_000}`, y: 2 * (i % 2) }));
  const model = await fit(rows, { ...OPTIONS, training: { epochs: 1, batchSize: 256 } });
  expect(model.predict([{ shop: "s9998" }, { shop: "s9999" }])).toEqual(about([0, 2]));
  // A row of weights for each level would take 1.3 MB.
  expect(model.toBytes().length).toBeLessThan(400_000);
});

test("a gap is informative, and is allowed where training had none", async () => {
  const generator = createGenerator(0);
  const rows = rowsOf(300, (i) => ({
    a: i % 3 ? generator.normal() : null,
    b: generator.normal(),
    y: i % 3 ? 0 : 10,
  }));
  const model = await fit(rows, OPTIONS);
  const later = [
    { a: null, b: 0 },
    { a: 0, b: 0 },
    { a: 0, b: null },
  ];
  expect(model.predict(later)).toEqual(about([10, 0, 0]));
});

test("unseen categories and far values give finite predictions and a warning", async () => {
  const model = await fit(
    rowsOf(100, (i) => ({ size: i % 10, kind: "ab"[i % 2], y: i % 10 })),
    OPTIONS,
  );
  const later = [1e39, -Infinity].map((size) => ({ size, kind: "c" }));
  const {
    predictions,
    quantiles = [],
    warnings,
  } = await model.predictAsync(later, { quantiles: [0.25, 0.75] });
  expect([...predictions, ...quantiles.flat()].filter((value) => Math.abs(value) < 100)).toHaveLength(6);
  expect(warnings).toMatchObject([
    { code: "out_of_range", column: "size" },
    { code: "unseen_category", column: "kind" },
  ]);
});

test("rows with a blank target are dropped and counted, and junk is named by its row", async () => {
  const rows = rowsOf(50, (i) => ({ a: i % 7, y: i < 3 ? [null, "", "N/A"][i] : i }));
  const model = await fit(rows, OPTIONS);
  expect(model.summary.rows).toBe(47);
  expect(model.warnings.map(({ message }) => message).join()).toContain("3 rows");
  await expect(fit(rows.with(20, { a: "six", y: 1 }), OPTIONS)).rejects.toThrow(
    '"a" is numeric, but row 21 holds "six"',
  );
  await expect(fit(rows.with(20, { a: 6, y: "one" }), OPTIONS)).rejects.toThrow('row 21 holds "one"');
});

test("a constant target predicts that constant", async () => {
  const model = await fit(
    rowsOf(50, (i) => ({ a: i % 7, y: 0.1 })),
    OPTIONS,
  );
  expect([...model.predict([{ a: 3 }]), ...model.quantiles([{ a: 30 }], [0.1, 0.9])[0]]).toEqual([
    0.1, 0.1, 0.1,
  ]);
});

test("multiplying the target or a feature by 1e9 changes only the units", async () => {
  const predicted = async (featureScale: number, targetScale: number) => {
    const rows = rowsOf(200, (i) => ({
      a: featureScale * Math.sin(i),
      shop: `s${i % 12}`,
      y: targetScale * (Math.sin(i) + (i % 12)),
    }));
    const model = await fit(rows, { ...OPTIONS, training: { epochs: 5 } });
    return [...model.predict(rows), ...model.quantiles(rows, [0.1, 0.9]).flat()].map(
      (value) => value / targetScale,
    );
  };
  const plain = (await predicted(1, 1)).map((value) => expect.closeTo(value, 3));
  expect(await predicted(1, 1e9)).toEqual(plain);
  expect(await predicted(1e9, 1)).toEqual(plain);
});

test("tiny, wide and featureless tables give a model or a clear refusal", async () => {
  const table = (rows: number, columns: number) =>
    rowsOf(rows, (i) => ({
      ...Object.fromEntries(Array.from({ length: columns }, (_, j) => [`x${j}`, Math.sin(i * (j + 1))])),
      y: i,
    }));
  for (const rows of [1, 2])
    await expect(fit(table(rows, 2), OPTIONS)).rejects.toMatchObject({ code: "too_few_rows" });
  await expect(fit(table(10, 0), OPTIONS)).rejects.toMatchObject({ code: "no_features" });
  for (const rows of [table(10, 2), table(10, 50)]) {
    expect((await fit(rows, OPTIONS)).predict(rows).filter(Number.isFinite)).toHaveLength(10);
  }
});
