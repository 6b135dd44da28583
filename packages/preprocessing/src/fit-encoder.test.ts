import { readFileSync } from "node:fs";
import { createGenerator, isQuantabError, mean, selectRows, type Table } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { learn, numericColumn, tableOf, times } from "./fixtures/tables.js";
import { checkEncoder, checkSchema, conform, type EncoderOptions, encode, fitEncoder } from "./index.js";

const PAPER: EncoderOptions = { recipe: "paper" };
const PRACTICAL: EncoderOptions = { recipe: "practical" };
const DAY = 86_400_000;

function fitted(columns: Record<string, unknown[]>, options: EncoderOptions, targets?: number[]) {
  const { schema, features } = learn(columns, { literal: true });
  const fit = fitEncoder(
    features,
    Float64Array.from(targets ?? times(features.rows, (row) => row % 3)),
    options,
  );
  const later = (cells: Record<string, unknown[]>) =>
    encode(conform(tableOf(cells), schema).table, fit.encoder);
  return { ...fit, schema, features, later };
}

const near = (values: number[], digits = 4) => values.map((value) => expect.closeTo(value, digits));

describe("against scikit-learn (tools/oracles/data.py)", () => {
  const oracle = JSON.parse(readFileSync(new URL("fixtures/scalers.json", import.meta.url), "utf8"));
  test.each([
    ["quantile", PAPER],
    ["robust", { recipe: "practical", numeric: "robust" }],
  ] as const)("the %s map agrees on smooth, tied and gappy columns", (name, options) => {
    for (const column of [0, 1, 2]) {
      // Not conformed, which would pull in the farthest values.
      const { encoder } = fitted({ a: oracle.train[column] }, options);
      const inputs = encode(tableOf({ a: oracle.later[column] }), encoder);
      expect(numericColumn(inputs, 0)).toEqual(near(oracle[name][column]));
    }
  });
});

describe("the paper's recipe", () => {
  test("puts a block of small tied values near its middle rank, not at the clip", () => {
    // Zeros fill ranks 0 to 0.6 and ones the rest: Φ⁻¹(0.3) = −0.52 and Φ⁻¹(0.8) = 0.84.
    const { later } = fitted({ a: times(3000, (row) => Number(row % 5 > 2)) }, PAPER);
    expect(numericColumn(later({ a: [0, 1, 2, null] }), 0)).toEqual(near([-0.52, 0.84, 5.2, 0], 1));
  });

  test("codes the levels of its own rows in order, with a gap as one and K for the rest", () => {
    const { features } = learn({ a: ["d", null, "b", "c"] });
    const { encoder } = fitEncoder(selectRows(features, [0, 1, 2]), new Float64Array(3), PAPER);
    expect(encode(features, encoder)).toMatchObject({
      cardinalities: [3],
      categorical: Int32Array.of(2, 0, 1, 3),
    });
  });

  test("makes a two-valued column a last category only by TabPack's rule", () => {
    const columns = { two: [9, 5, 9], gappy: [9, 5, null], label: ["x", "y", "z"] };
    expect(fitted(columns, PAPER).inputs).toMatchObject({ numericCount: 2, cardinalities: [3] });
    const { inputs, later } = fitted(columns, { recipe: "paper", binaryAsCategory: true });
    expect(inputs).toMatchObject({ numericCount: 1, categorical: Int32Array.of(0, 1, 1, 0, 2, 1) });
    expect([...later({ two: [7], gappy: [5], label: ["x"] }).categorical]).toEqual([0, 2]);
  });
});

describe("the practical recipe", () => {
  test("gives normal scores whose extremes are moderate, and levels off beyond them", () => {
    // The middle rank of the last of 1,000 is 0.9995, and Φ⁻¹ of that is 3.29; Φ⁻¹(0.8415) = 1.
    const { later } = fitted({ a: times(1000, (row) => row) }, PRACTICAL);
    const scores = numericColumn(later({ a: [0, 499.5, 841, 999, 1e39] }), 0);
    expect(scores).toEqual(near([-3.29, 0, 1, 3.29, 4.29], 2));
  });

  test("keeps a few hundred numbers of a long column, and still sees its one outlier", () => {
    const { encoder, later } = fitted(
      { a: times(50_000, (row) => Number(row === 777)), b: times(50_000, Math.sin) },
      PRACTICAL,
    );
    expect(encoder.tensors.value.data.length).toBeLessThanOrEqual(4 + 256);
    expect(later({ a: [1], b: [0] }).numeric[0]).toBeGreaterThan(3);
  });

  test("standardises under the smooth clip, and marks gaps where training had them", () => {
    // The mean is 2 and the deviation 1. The clip takes 1 to 1/√(10/9), and 4 to 4/(5/3).
    const { later } = fitted({ a: [1, 3, null], b: [1, 3, 2] }, { recipe: "practical", numeric: "standard" });
    const { numeric } = later({ a: [3, 6, null], b: [null, 2, 2] });
    expect([...numeric]).toEqual(near([Math.sqrt(0.9), 0, 0, 2.4, 0, 0, 0, 1, 0]));
  });

  test.each([
    ["years", times(9, (i) => Date.UTC(2000 + i, 0)), ["curve"]],
    ["ends of months", times(30, (i) => Date.UTC(2000, i + 1, 0)), ["curve", "yearSine", "yearCosine"]],
    ["three weeks of hours", times(500, (i) => (i * DAY) / 24), ["curve", "weekday", "daySine", "dayCosine"]],
    [
      "two years of days",
      times(730, (i) => i * DAY),
      ["curve", "yearSine", "yearCosine", "dayOfMonth", "weekday"],
    ],
  ])("gives %s only the calendar features that vary", (_, moments, rules) => {
    const { state } = fitted({ a: moments.map((time) => new Date(time)) }, PRACTICAL).encoder;
    expect((state as { features: string[][] }).features.map(([rule]) => rule)).toEqual(rules);
  });

  test("knows the weekday and the hour", () => {
    const { later } = fitted({ a: times(500, (i) => new Date((i * DAY) / 24)) }, PRACTICAL);
    // A Monday at six and a Sunday at noon: a quarter and a half of the way round the day.
    const inputs = later({ a: ["1970-01-05 06:00", "1969-12-28 12:00"] });
    expect([...inputs.categorical]).toEqual([0, 6]);
    expect([numericColumn(inputs, 1), numericColumn(inputs, 2)]).toEqual([near([1, 0]), near([0, -1])]);
  });

  test("keeps codes for the most frequent levels, and one for the rest", () => {
    const { later } = fitted({ a: [..."abbcddd"] }, { recipe: "practical", maxLevels: 2 });
    const inputs = later({ a: [..."abcdz"] });
    expect(inputs).toMatchObject({ cardinalities: [3], categorical: Int32Array.of(2, 0, 2, 1, 2) });
    const [a, b, c, d, z] = inputs.numeric;
    expect([z < a, a === c, c < b, b < d]).toEqual([true, true, true, true]);
  });

  test("learns the means of thousands of levels, and tells no training row its own target", () => {
    const generator = createGenerator(1);
    const [effects, noise] = [times(2000, generator.normal), times(10_000, generator.normal)];
    const a = times(10_000, (row) => `shop ${row % 2000}`);
    const product = (x: number[], y: number[]) => mean(x.map((value, row) => value * y[row]));
    const correlation = (x: number[], y: number[]) =>
      product(x, y) / Math.sqrt(product(x, x) * product(y, y));

    // Five rows a level, with noise as strong as the effects: √(5/6) = 0.91.
    const signal = fitted(
      { a },
      PRACTICAL,
      noise.map((value, row) => value + effects[row % 2000]),
    );
    expect(signal.inputs).toMatchObject({ cardinalities: [33], numericCount: 2 });
    expect(correlation(numericColumn(signal.later({ a: a.slice(0, 2000) }), 0), effects)).toBeCloseTo(
      0.91,
      1,
    );

    // On pure noise, a mean that included the row's own target would correlate with it by √(1/5) = 0.45.
    const { inputs, later } = fitted({ a }, PRACTICAL, noise);
    expect(correlation(numericColumn(later({ a }), 0), noise)).toBeCloseTo(0.45, 1);
    expect(correlation(numericColumn(inputs, 0), noise)).toBeCloseTo(0, 1);
  });
});

const RECIPES: EncoderOptions[] = [
  { recipe: "paper", binaryAsCategory: true },
  ...(["quantile", "robust", "standard"] as const).map((numeric) => ({
    recipe: "practical" as const,
    numeric,
    maxLevels: 4,
  })),
];

describe.each(RECIPES)("with %j", (options) => {
  const columns = {
    size: times(60, (row) => (row === 3 ? Infinity : row % 7 ? row ** 2 : null)),
    vast: times(60, (row) => 1e100 * row),
    tiny: times(60, (row) => 1e-300 * row),
    flag: times(60, (row) => row % 2),
    shop: times(60, (row) => `s${row % 12}`),
    day: times(60, (row) => new Date(row * 9.3 * DAY)),
  };
  const odd = Object.fromEntries(Object.keys(columns).map((name) => [name, [null, 1e39, -Infinity]]));
  odd.day = [null, new Date(8e15), new Date(-8e15)];
  const isValid = (table: Table, encoder: Parameters<typeof encode>[1]) => {
    const { numeric, categorical, cardinalities } = encode(table, encoder);
    const inRange = (code: number, i: number) => code >= 0 && code <= cardinalities[i % cardinalities.length];
    return numeric.every(Number.isFinite) && categorical.every(inRange);
  };

  test("a row alone is encoded as in a batch, and no input is out of bounds", () => {
    const { features, encoder, schema, inputs } = fitted(columns, options);
    const [batch, alone] = [features, selectRows(features, [41])].map((table) => encode(table, encoder));
    expect(alone.numeric).toEqual(batch.numeric.slice(41 * batch.numericCount, 42 * batch.numericCount));
    expect(inputs.numeric.every((value) => Math.abs(value) < 5.2)).toBe(true);
    expect(isValid(conform(tableOf(odd), schema).table, encoder)).toBe(true);
    for (const rows of [[0], [0, 1]]) {
      const few = fitEncoder(selectRows(features, rows), new Float64Array(rows.length), options);
      expect(isValid(features, few.encoder)).toBe(true);
    }
  });

  test("a mutated schema or encoder is refused, or still gives valid inputs", () => {
    const { encoder, schema, inputs } = fitted(columns, options);
    expect(checkEncoder(encoder, schema)).toMatchObject({ rows: 0, numericCount: inputs.numericCount });
    const generator = createGenerator(2);
    const junk = [null, -1, 0, 1, 2.5, 7, 1e9, 1e308, "lookup", "clip", "constructor", "date", [], {}];
    const outcomes = times(400, () => {
      const copy = structuredClone({ schema, ...encoder });
      const slots: [Record<string, unknown>, string][] = [];
      const visit = (node: unknown) => {
        if (typeof node !== "object" || node === null) return;
        for (const [key, child] of Object.entries(node)) {
          slots.push([node as Record<string, unknown>, key]);
          visit(child);
        }
      };
      [copy.schema, copy.state, ...Object.values(copy.tensors).map(({ data }) => data)].forEach(visit);
      const [holder, key] = slots[generator.integer(slots.length)];
      holder[key] = junk[generator.integer(junk.length)];
      try {
        checkEncoder(copy, checkSchema(copy.schema));
        return [columns, odd].every((cells) => isValid(conform(tableOf(cells), copy.schema).table, copy));
      } catch (error) {
        if (!isQuantabError(error)) throw error;
        return "refused";
      }
    });
    expect(new Set(outcomes)).toEqual(new Set([true, "refused"]));
  });
});

describe("a latitude and a longitude", () => {
  const TREES: EncoderOptions = { recipe: "trees", maxLevels: 8 };
  const cells = (north, east) => ({ [north]: [3, 1, 5, 2.5], [east]: [-1, -1, 1, -0.5] });

  test.each([
    ["Latitude", "Longitude", 4],
    ["pickupLat", "pickup_lng", 4],
    ["LAT_1", "LONG_1", 4],
    ["pickup_lat", "dropoff_lon", 2],
    ["inflation", "length", 2],
  ])("named %s and %s give %i inputs, and 2 under paper", (north, east, count) => {
    const counts = [TREES, PRACTICAL, PAPER].map(
      (own) => fitted(cells(north, east), own).inputs.numericCount,
    );
    expect(counts).toEqual([count, count, 2]);
  });

  test("give diagonals, which tell apart only places on other diagonals, and keep a gap", () => {
    const { later, encoder, schema } = fitted(cells("lat", "lon"), TREES);
    const { numeric } = later({ lat: [3, 2, 4, null], lon: [-1, 0, 0, 0] });
    const [sums, differences] = [2, 3].map((place) => [0, 1, 2, 3].map((row) => numeric[4 * row + place]));
    expect([sums[1], differences[2], sums[3]]).toEqual([sums[0], differences[0], NaN]);
    expect([sums[2] > sums[0], differences[1] < differences[0]]).toEqual([true, true]);
    expect(checkEncoder(encoder, schema).numericCount).toBe(4);
    const wrong = { ...encoder, state: { ...encoder.state, places: [[0, 9]] } };
    expect(() => checkEncoder(wrong, schema)).toThrow("damaged");
  });
});
