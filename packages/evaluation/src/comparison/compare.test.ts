import { readFileSync } from "node:fs";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { compareMethods, type Score, summariseRuns } from "../comparison.js";
import { tieredRanks } from "./tiers.js";

/** Scores from a list of errors, one for each dataset, under each method's name. */
function scoresOf(errors: Record<string, (number | null)[]>, deviation = 0): Score[] {
  return Object.entries(errors).flatMap(([method, list]) =>
    list.map((error, position) => ({ dataset: `set${position}`, method, error, deviation })),
  );
}

function standingsOf(scores: Score[], options = {}) {
  const { standings } = compareMethods(scores, { baseline: "base", ...options });
  return Object.fromEntries(standings.map((standing) => [standing.method, standing]));
}

describe("by hand", () => {
  test("seeds become a mean and a sample deviation, and a method whose seeds all failed has no error", () => {
    const runs = [1, 2, null, 3].map((error) => ({ dataset: "a", method: "m", error }));
    expect(summariseRuns([...runs, { dataset: "a", split: 1, method: "m", error: null }])).toMatchObject([
      { error: 2, deviation: 1 },
      { split: 1, error: null },
    ]);
  });

  test("a tier is measured from its leader, not from the method before", () => {
    // 10 leads up to 11. 11.2 is within 10.9's deviation, but opens tier 2, which reaches 11.3. 12 opens tier 3.
    const methods = [
      { error: 11.2, deviation: 0.1 },
      { error: 10, deviation: 1 },
      { error: 12, deviation: 5 },
      { error: 10.9, deviation: 1 },
      { error: 11.25, deviation: 0 },
    ];
    expect(tieredRanks(methods)).toEqual([2, 1, 3, 1, 2]);
  });

  test("the baseline's deviation is the margin both ways, and a difference equal to it is a tie", () => {
    const base = scoresOf({ base: [4.07, 4.07, 4.07, 4.07] }, 0.03);
    const { other } = standingsOf([...base, ...scoresOf({ other: [4.03, 4.04, 4.1, 4.11] }, 9)]);
    expect(other.results.map((result) => result.outcome)).toEqual(["win", "tie", "tie", "loss"]);
  });

  test("the gain is the median of the relative reductions", () => {
    // The reductions are 10%, −50%, 2% and 4%.
    const { other } = standingsOf(scoresOf({ base: [10, 2, 100, 50], other: [9, 3, 98, 48] }));
    expect(other.medianGainPercent).toBeCloseTo(3, 10);
    expect(other).toMatchObject({ wins: 3, ties: 0, losses: 1, meanRank: 1.25, rankDeviation: 0.5 });
  });

  test("three wins to one are worth 400·log₁₀3 points, as are two draws and two wins", () => {
    const gapOf = (other: number[]) => standingsOf(scoresOf({ base: [2, 2, 2, 2], other })).other.elo - 1000;
    expect(gapOf([1, 1, 1, 3])).toBeCloseTo(400 * Math.log10(3), 3);
    expect(gapOf([1, 1, 2, 2])).toBeCloseTo(400 * Math.log10(3), 3);
  });

  test("a dataset with many splits weighs no more than one with a single split", () => {
    const many = [0, 1, 2].flatMap((split) =>
      scoresOf({ base: [2], other: [1] }).map((s) => ({ ...s, split })),
    );
    const one = scoresOf({ base: [1], other: [2] }).map((score) => ({ ...score, dataset: "single" }));
    const { other } = standingsOf([...many, ...one]);
    expect(other.elo).toBeCloseTo(1000, 6);
    expect(other.changePercent).toBeCloseTo(0, 10);
  });

  test("a rating that only the penalty holds is flagged, though its method may have lost games", () => {
    // The two leaders beat each other, and neither ever loses to the other two.
    const standings = standingsOf(scoresOf({ base: [3, 4], peer: [4, 3], first: [1, 2], second: [2, 1] }));
    expect(Object.values(standings).filter((standing) => !standing.eloBounded)).toMatchObject([
      { meanRank: 1.5 },
      { meanRank: 1.5 },
    ]);
    expect(standings.first.elo).toBeGreaterThan(2000);
  });

  test("an interval is flagged for a method that resamples often leave without a win", () => {
    // "rare" wins on 1 of 20 datasets, which a resample lacks with probability 0.95²⁰ = 36%. The other two
    // share their wins evenly, and a resample is one-sided with probability 2 · 0.5²⁰.
    const errors = (of: (dataset: number) => number) => Array.from({ length: 20 }, (_, i) => of(i));
    const { base, peer, rare } = standingsOf(
      scoresOf({
        base: errors((i) => 2 + (i % 2)),
        peer: errors((i) => 3 - (i % 2)),
        rare: errors((i) => (i ? 9 : 1)),
      }),
    );
    expect([base, peer, rare].map((each) => [each.eloBounded, each.eloIntervalBounded])).toEqual([
      [true, true],
      [true, true],
      [true, false],
    ]);
  });

  test("the paired change is a geometric mean, and its interval over two datasets runs from one to the other", () => {
    // The ratios are 0.5 and 0.98, and √0.49 = 0.7.
    const { other } = standingsOf(scoresOf({ base: [2, 100], other: [1, 98] }));
    expect(other.changePercent).toBeCloseTo(-30, 10);
    expect(other.changeInterval).toEqual([expect.closeTo(-50, 10), expect.closeTo(-2, 10)]);
  });

  test("the normalised score falls from 1 at the best error to 0 at the median", () => {
    const { a, b, base, c } = standingsOf(scoresOf({ a: [1], b: [2], base: [5], c: [6], d: [9] }));
    expect([a, b, base, c].map((standing) => standing.normalisedScore)).toEqual([1, 0.75, 0, 0]);
  });
});

describe("against scikit-learn and SciPy (tools/oracles/comparison.py)", () => {
  const oracle = JSON.parse(readFileSync(new URL("fixtures/oracle.json", import.meta.url), "utf8"));
  const names = ["base", "a", "b", "c", "d"];
  const scores = (oracle.errors as number[][][]).flatMap((splits, dataset) =>
    splits.flatMap((cell, split) =>
      cell.map((error, method) => ({ dataset: `set${dataset}`, split, method: names[method], error })),
    ),
  );
  const standings = standingsOf(scores);

  test.each([...names.entries()])("method %i has the logistic regression's rating", (position, name) => {
    const { elo, eloInterval } = standings[name];
    const [low, high] = oracle.eloIntervals[position];
    expect(elo).toBeCloseTo(oracle.elo[position], 2);
    // An end from 200 resamples has a standard error of about 5% of the interval's width.
    expect(Math.abs(eloInterval[0] - low)).toBeLessThan(0.15 * (high - low));
    expect(Math.abs(eloInterval[1] - high)).toBeLessThan(0.15 * (high - low));
  });

  test.each([...names.slice(1).entries()])("candidate %i has SciPy's paired change", (position, name) => {
    const { percent, interval, improved } = oracle.changes[position];
    expect(standings[name]).toMatchObject({ changePercent: expect.closeTo(percent, 9), improved });
    for (const end of [0, 1]) {
      expect(Math.abs(standings[name].changeInterval[end] - interval[end])).toBeLessThan(0.2);
    }
  });

  test("the seed moves the intervals and nothing else", () => {
    const { eloInterval, changeInterval, ...rest } = standingsOf(scores, { seed: 1 }).a;
    expect(standings.a).toMatchObject(rest);
    expect(eloInterval).not.toEqual(standings.a.eloInterval);
    expect(changeInterval).not.toEqual(standings.a.changeInterval);
  });
});

describe("missing results", () => {
  const holed = scoresOf({ base: [2, 2, null], bad: [5, 7, 1], other: [1, null, 1] }, 0.1);

  test("take the worst result of their dataset, which is left out if the baseline is what it lacks", () => {
    const { datasets, warnings } = compareMethods(holed, { baseline: "base" });
    expect(datasets).toEqual(["set0", "set1"]);
    expect(standingsOf(holed).other.results[1]).toMatchObject({ error: 7, filled: true, outcome: "loss" });
    expect(warnings.slice(0, 2).map((warning) => warning.message)).toEqual([
      `No result for "other" on "set1": the worst method's stands in.`,
      `Left out, because the baseline "base" has no result there: "set2".`,
    ]);
  });

  test("remove their dataset for every method, on request", () => {
    const { datasets, warnings } = compareMethods(holed, { baseline: "base", missing: "drop" });
    expect(datasets).toEqual(["set0"]);
    expect(warnings[0].message).toContain(`"set1", "set2"`);
  });
});

test.each([
  ["an unknown baseline", scoresOf({ a: [1] }), /no baseline "base". Choose from "a"/],
  ["a negative error", scoresOf({ base: [-1] }), /error of "base" on "set0" is -1/],
  ["an error that is not a number", scoresOf({ base: [Number.NaN] }), /is NaN/],
  ["a repeated result", [...scoresOf({ base: [1] }), ...scoresOf({ base: [2] })], /more than one result/],
  ["a baseline that always failed", scoresOf({ base: [null], a: [1] }), /nothing to compare/],
  ["201 methods", ["base", ...Array(200).keys()].flatMap((name) => scoresOf({ [name]: [1] })), /At most 200/],
])("%s is refused", (_, scores, message) => {
  expect(() => compareMethods(scores, { baseline: "base" })).toThrow(message);
});

test("any results, with zeros, ties and holes, give finite figures that do not depend on their order", () => {
  const errors = fc.array(fc.constantFrom(0, 1e-9, 1, 1, 2, 1e9, null), { minLength: 3, maxLength: 3 });
  const property = fc.property(fc.record({ base: errors, a: errors, b: errors }), (table) => {
    fc.pre(table.base.some((error) => error !== null));
    const comparison = compareMethods(scoresOf(table), { baseline: "base" });
    expect(JSON.stringify(comparison)).not.toContain("null");
    expect(compareMethods(scoresOf(table).reverse(), { baseline: "base" })).toEqual(comparison);
  });
  fc.assert(property, { seed: 0, numRuns: 15 });
});
