import { deviation, mean, type Table } from "@quantab/core";
import { expect, test } from "vitest";
import { cellsOf } from "../fixtures/tables.js";
import { synthetic } from "../loaders.js";

const numbersOf = (table: Table) => cellsOf(table) as Record<string, number[]>;

test("follows Appendix D: the same rows under two kinds of noise, in training alone", async () => {
  const options = { rows: 2500, width: 16 };
  const varying = await synthetic(options).load();
  const constant = await synthetic({ ...options, noise: "homoskedastic" }).load();
  expect([varying.train.rows, varying.validation.rows, varying.test.rows]).toEqual([1000, 750, 750]);
  expect(varying.train.columns.length - 1 - (varying.ignore?.length ?? 0)).toBe(116);

  const [a, b] = [varying, constant].map((dataset) => numbersOf(dataset.train));
  expect([b.x0, b.x115, b.clean, b.heteroskedastic_sigma]).toEqual([a.x0, a.x115, a.clean, a.sigma]);
  expect(new Set(b.sigma)).toEqual(new Set([4]));
  // σ = exp(4.5·Φ − 2) lies between e⁻² and e^2.5, and with Φ near uniform it comes close to both.
  expect([Math.min(...a.sigma), Math.max(...a.sigma)].map(Math.log)).toEqual([
    expect.closeTo(-2, 0),
    expect.closeTo(2.5, 0),
  ]);
  for (const { y, clean, sigma, x0 } of [a, b]) {
    const epsilon = y.map((value, row) => (value - clean[row]) / sigma[row]);
    for (const values of [epsilon, x0]) {
      expect(Math.abs(mean(values)) + Math.abs(deviation(values) - 1)).toBeLessThan(0.15);
    }
  }
  for (const { y, clean } of [varying.validation, varying.test].map(numbersOf)) expect(y).toEqual(clean);
});

test("can be cancelled", async () => {
  await expect(synthetic().load({ signal: AbortSignal.abort() })).rejects.toMatchObject({
    name: "AbortError",
  });
});
