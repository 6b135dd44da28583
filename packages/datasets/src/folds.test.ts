import { createGenerator } from "@quantab/core";
import fc from "fast-check";
import { expect, test } from "vitest";
import { type FoldOptions, makeFolds } from "./portable.js";

const split = (options: Partial<FoldOptions> & { rows: number }, seed = 0) =>
  makeFolds({ folds: 5, generator: createGenerator(seed), ...options });
const heldOut = (...options: Parameters<typeof split>) =>
  split(...options).map((fold) => [...fold.validation]);

test("holds every row out exactly once, with whole groups and no empty part", () => {
  const groups = fc
    .array(fc.integer({ min: -1, max: 6 }), { minLength: 2 })
    .filter((codes) => new Set(codes).size > 1);
  const property = fc.property(
    groups,
    fc.integer({ min: 2, max: 9 }),
    fc.boolean(),
    (codes, folds, grouped) => {
      const made = split({ rows: codes.length, folds, group: grouped ? Int32Array.from(codes) : undefined });
      expect(made.flatMap((fold) => [...fold.validation]).sort((a, b) => a - b)).toEqual([...codes.keys()]);
      for (const { train, validation } of made) {
        expect(Math.min(train.length, validation.length)).toBeGreaterThan(0);
        expect(new Set([...train, ...validation]).size).toBe(codes.length);
        const seen = new Set([...train].map((row) => codes[row]).filter((code) => grouped && code >= 0));
        expect([...validation].filter((row) => seen.has(codes[row]))).toEqual([]);
      }
    },
  );
  fc.assert(property, { seed: 1 });
});

test("makes even folds that follow the seed, and a fifth for one fold", () => {
  expect(heldOut({ rows: 12 }).map((rows) => rows.length)).toEqual([3, 3, 2, 2, 2]);
  expect(heldOut({ rows: 12 })).toEqual(heldOut({ rows: 12 }));
  expect(heldOut({ rows: 12 })).not.toEqual(heldOut({ rows: 12 }, 1));
  expect(heldOut({ rows: 100, folds: 1 }).map((rows) => rows.length)).toEqual([20]);
});

test("holds out the latest fifth, with equal times together", () => {
  expect(heldOut({ rows: 10, time: Float64Array.of(9, 1, 2, 3, 8, 4, 5, 6, 7, 0) })).toEqual([[0, 4]]);
  expect(heldOut({ rows: 10, time: Float64Array.of(1, 2, 3, 4, 5, 6, 7, 8, 8, 8) })).toEqual([[7, 8, 9]]);
  expect(heldOut({ rows: 4, time: Float64Array.of(1, 9, 5, 6), group: Int32Array.of(0, 0, 1, 1) })).toEqual([
    [2, 3],
  ]);
});

test.each([
  [[204, 103, 84, 4, 3], 84],
  [[390, 8], 8],
  [[50, 30, 20], 20],
])("of uneven groups of %j rows, one fold holds out the %i that are nearest to a fifth", (sizes, held) => {
  const group = Int32Array.from(sizes.flatMap((size, code) => Array(size).fill(code)));
  expect(heldOut({ rows: group.length, folds: 1, group }).map((rows) => rows.length)).toEqual([held]);
});

test.each([
  [{ rows: 1 }, "there is only 1 row"],
  [{ rows: 2, group: Int32Array.of(3, 3) }, "every row is in the same group"],
  [{ rows: 2, time: Float64Array.of(3, 3) }, "every row has the same time"],
  [{ rows: 2, time: Float64Array.of(3, NaN) }, "blank in row 2"],
  [{ rows: 9, folds: 0 }, "from 1 up, not 0"],
])("says why it cannot split: case %#", (options, message) => {
  expect(() => split(options)).toThrow(message);
});

test("every class is spread evenly over the folds, whole groups or not", () => {
  const strata = Int32Array.from({ length: 200 }, (_, row) => (row < 10 ? 1 : row < 40 ? 2 : 0));
  for (const group of [undefined, strata.map((_, row) => row >> 1)]) {
    const folds = makeFolds({ rows: 200, folds: 5, generator: createGenerator(1), strata, group });
    const counts = folds.map(({ validation }) =>
      [0, 1, 2].map((label) => validation.filter((row) => strata[row] === label).length),
    );
    expect(counts).toEqual(Array(5).fill([32, 2, 6]));
  }
});

test.each([undefined, 12])("a single fold, of size %s, leaves a row of every class to learn from", (size) => {
  const strata = Int32Array.from({ length: 30 }, (_, row) => Math.min(row, 10));
  const [{ train, validation }] = makeFolds({
    rows: 30,
    folds: 1,
    generator: createGenerator(1),
    strata,
    size,
  });
  expect([new Set(train.map((row) => strata[row])).size, validation.length]).toEqual([11, size ?? 4]);
});
