import { createGenerator } from "@quantab/core";
import { tableFromRows } from "@quantab/core/rows";
import { describe, expect, test } from "vitest";
import { findCopies } from "./copies.js";
import { findLeaks, rankDistance } from "./leaks.js";
import { findWild } from "./wild.js";

const draw = (count, row, seed = 0) => {
  const random = createGenerator(seed);
  return Array.from({ length: count }, (_, i) => row(random, i));
};
const labelled = (rows) => ({
  table: tableFromRows(rows.map(({ y: _, ...features }) => features)),
  targets: Float64Array.from(rows, ({ y }) => y),
});
const times = (count, rows) => Array(count).fill(rows).flat();

describe("copies", () => {
  test.each([
    ["measurements", (r) => ({ a: r.normal(), b: r.integer(2) ? null : 0, y: r.normal() })],
    ["measurements and two classes", (r) => ({ a: r.normal(), y: r.integer(2) })],
    ["a few labels and a measured target", (r) => ({ a: `level ${r.integer(3)}`, y: r.normal() })],
  ])("of rows of %s share their first row's number", (_, row) => {
    const copies = findCopies([labelled(times(4, draw(200, row)))]);
    expect([...copies]).toEqual(times(4, [...Array(200).keys()]));
  });

  test.each([
    ["no two are equal", (r) => ({ a: r.integer(3), y: r.normal() })],
    ["a few features have differing ratings", (r) => ({ a: r.integer(4), b: r.integer(2), y: r.integer(5) })],
    ["many labels have differing classes", (r) => ({ a: `shop ${r.integer(150)}`, y: r.integer(2) })],
    ["a label decides the target", (_, i) => ({ a: `plan ${i % 30}`, y: 10 * (i % 30) })],
    ["columns restate one label", (_, i) => ({ a: i % 8, b: i % 8, c: i % 8, d: i % 8, y: i % 8 })],
  ])("are not found where %s", (_, row) => {
    expect(findCopies([labelled(draw(600, row))])).toBeUndefined();
  });
});

describe("wild targets", () => {
  const wildIn = (rows) => [...findWild(labelled(rows), labelled(rows).targets)].sort((a, b) => a - b);
  const nearOne = (r) => ({ x: r.normal(), y: 1 + 0.5 * r.normal() });
  const price = (r) => ({ x: r.normal(), y: 2000 * Math.exp(r.normal()) });
  const claim = (r) => ({ x: r.normal(), y: r.uniform() < 0.01 ? 9000 * Math.exp(1.7 * r.normal()) : 0 });

  test.each([
    ["one slip", 500, nearOne, [8888888]],
    ["one slip in a short table", 20, nearOne, [123456]],
    ["slips at both ends and of two sizes", 500, nearOne, [-40000, 2500, 1e12]],
    ["a frequent sentinel", 500, nearOne, Array(100).fill(-999)],
    ["a sentinel within reach of positive values", 500, price, [-999]],
    ["a sentinel and a slip", 500, (r) => ({ x: r.normal(), y: r.integer(100) }), [999, 999, 54321e3]],
    ["a slip beyond a heavy tail", 3000, claim, [1e11]],
  ])("are found: %s", (_, count, row, wild) => {
    const rows = [...draw(count, row), ...wild.map((y) => ({ x: 0.1, y }))];
    expect(wildIn(rows)).toEqual([...new Set(wild)]);
  });

  test.each([
    ["claims", claim],
    ["log-normal values", (r) => ({ x: r.normal(), y: Math.exp(2 * r.normal()) })],
    ["a rare flag", (_, i) => ({ x: i, y: i === 7 ? 1 : 0 })],
    [
      "the price of a rare plan",
      (_, i) => ({ plan: i < 5 ? "big" : "small", y: i < 5 ? 999 : 9 + 10 * (i % 2) }),
    ],
    [
      "the sales of a few giants",
      (r, i) => ({ staff: i < 3 ? 9e4 : r.integer(50), y: i < 3 ? 1e6 + i : r.uniform() }),
    ],
  ])("are not found among %s", (_, row) => {
    for (let seed = 0; seed < 10; seed++) expect(wildIn(draw(1000, row, seed))).toEqual([]);
  });
});

describe("a leak", () => {
  const sale = (r) => {
    const [size, noise] = [r.normal(), r.normal()];
    const y = Math.exp(size + 0.3 * noise);
    const band = `band ${Math.round(10 * Math.log(y))}`;
    return {
      size,
      other: r.normal(),
      total: y * r.uniform(1.05, 1.1),
      inverse: r.integer(5) ? 1 / y : null,
      band,
      y,
    };
  };

  test("is found whatever its shape, and a merely strong column is not", () => {
    expect(findLeaks(labelled(draw(1000, sale)), { distanceAmong: rankDistance })).toEqual([
      "total",
      "inverse",
      "band",
    ]);
  });

  test("is not made of sorted or repeated rows", () => {
    const rows = draw(100, (r, i) => ({ flag: r.integer(2), noise: r.normal(), y: i }));
    const repeated = labelled(rows.flatMap((row) => Array(200).fill(row)));
    expect(
      findLeaks({ ...repeated, groups: findCopies([repeated]) }, { distanceAmong: rankDistance }),
    ).toEqual([]);
  });
});
