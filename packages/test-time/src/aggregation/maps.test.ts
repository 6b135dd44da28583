import { createGenerator } from "@quantab/core";
import { tabiclFamily } from "@quantab/foundation/internal";
import { expect, test } from "vitest";
import { numberTable } from "../rows.js";
import { fitDerivedColumns } from "./derived-columns.js";
import { fitMap, invert } from "./maps.js";
import { NATIVE, SETTINGS } from "./pool.js";

const NAMES = new Set(
  [...SETTINGS.scaling.choices.slice(1), ...SETTINGS.target.choices].flatMap((set) => set.split("+")),
);
const generator = createGenerator(0);
const skewed = new Float64Array(400).map(() => Math.exp(generator.normal()) / 2 - 0.8).sort();

test.each([...NAMES])("%s rises, keeps a gap, and is undone by its inverse", (name) => {
  const map = fitMap(name, skewed);
  const mapped = skewed.map(map);
  expect(mapped.every((value, i) => i === 0 || value > mapped[i - 1])).toBe(true);
  expect(map(Number.NaN)).toBeNaN();
  expect(map(1e39)).toSatisfy(Number.isFinite);
  const back = invert(map, skewed);
  // The inverse is a broken line, whose knots lie far apart in the tail.
  for (const row of [20, 200, 380]) expect(back(mapped[row])).toBeCloseTo(skewed[row], row > 200 ? 1 : 2);
});

test("ranks and squashing have their values by hand", () => {
  const steps = Float64Array.from({ length: 101 }, (_, i) => i);
  expect([-5, 25, 200].map(fitMap("uniform", steps))).toEqual([0, expect.closeTo(0.25, 12), 1]);
  // The median is 50 and the interquartile range 50, so z = 4, and 4 / √(1 + 16/9) = 2.4.
  expect(fitMap("squashing", steps)(250)).toBeCloseTo(2.4, 12);
});

test("a member adds its original columns, the products of pairs, and components", () => {
  const table = numberTable([0, 1, 2, 3].map(() => new Float64Array(50).map(() => generator.normal())));
  const width = (settings: object) =>
    fitDerivedColumns(tabiclFamily, table, { ...NATIVE, map: "uniform", ...settings }, generator)(table)
      .columns.length;
  expect([{}, { keepOriginal: true }, { pairs: true }, { svd: 2 }].map(width)).toEqual([4, 8, 4 + 10, 4 + 2]);
});
