/** The expected values are by hand. */
import { expect, test } from "vitest";
import { drawRows, prepared } from "./fixtures/tables.js";
import { prune, select } from "./select.js";

const { task } = prepared(drawRows(10));
const OPTIONS = { seed: 0, mostWeights: Infinity, nonNegative: false };
const near = (values, digits = 9) => values.map((value) => expect.closeTo(value, digits));

/** Two folds of 100 rows whose targets are 0, and which the member misses by `missOf(row)`. */
function offer(missOf, weightOf?) {
  const column = (of, fold) => Float64Array.from({ length: 100 }, (_, row) => of(100 * fold + row));
  const folds = [0, 1].map((fold) => ({
    size: 10,
    heldOut: {
      targets: new Float64Array(100),
      reduced: column(missOf, fold),
      weights: weightOf && column(weightOf, fold),
    },
  }));
  return { position: 0, folds };
}
const zigzag = (row) => (row % 2 ? 1 : -1);
const opposed = [offer(zigzag), offer((row) => -zigzag(row))];

test.each([
  ["keeps all that are worth their place", [0.2, 0.5, 0.3], Infinity, [0.2, 0.5, 0.3]],
  ["drops one under a twentieth of the heaviest", [0.02, 0.7, 0.28], Infinity, [0, 5 / 7, 2 / 7]],
  ["drops the lightest to fit a size", [0.2, 0.5, 0.3], 20, [0, 5 / 8, 3 / 8]],
  ["keeps the heaviest, however large", [0.2, 0.5, 0.3], 1, [0, 1, 0]],
])("pruning %s", (_, shares, mostWeights, expected) => {
  expect(prune(shares, [10, 10, 10], mostWeights)).toEqual(near(expected));
});

test("members whose errors cancel share equally, and a useless one gets nothing", () => {
  const { shares, errors, error } = select([...opposed, offer(() => 50)], task, OPTIONS);
  expect(errors).toEqual([1, 1, 50]);
  expect(shares).toEqual([...near([0.5, 0.5], 1), 0]);
  expect(error).toBeCloseTo(Math.abs(shares[0] - shares[1]), 9);
});

test("of two members, a useless one gets nothing however few the rows", () => {
  expect(select([offer(() => 50), offer(zigzag)], task, OPTIONS).shares).toEqual([0, 1]);
});

test("a member's size counts every fold, and the error is that of what is kept", () => {
  const { shares, error } = select(opposed, task, { ...OPTIONS, mostWeights: 39 });
  expect([shares.toSorted(), error]).toEqual([[0, 1], 1]);
});

test("the rows' weights decide between members", () => {
  const heavy = (row) => (row < 100 ? 1e6 : 1);
  const offers = [offer((row) => (row < 100 ? 1 : 0), heavy), offer((row) => (row < 100 ? 0 : 3), heavy)];
  expect(select(offers, task, OPTIONS).shares).toEqual([0, 1]);
});

test("a blend that will stop at zero is judged so", () => {
  const errorOf = (nonNegative) => select([offer(zigzag)], task, { ...OPTIONS, nonNegative }).error;
  expect([errorOf(false), errorOf(true)]).toEqual(near([1, Math.SQRT1_2]));
});

test("ahead in time, half of the weight is shared among those near the best", () => {
  const offers = [1, 1.1, 5].map((miss) => offer(() => miss));
  const [plain, hedged] = [false, true].map(
    (forward) => select(offers, task, { ...OPTIONS, forward }).shares,
  );
  expect(hedged).toEqual(near([plain[0] / 2 + 0.25, plain[1] / 2 + 0.25, 0]));
  expect(plain[0]).toBeGreaterThan(hedged[0]);
});

test("ahead in time, a hard period does not outweigh an easy one", () => {
  const offers = [offer((row) => (row < 100 ? 100 : 3)), offer((row) => (row < 100 ? 110 : 1))];
  const firstShare = (forward) => select(offers, task, { ...OPTIONS, forward }).shares[0];
  expect(firstShare(false)).toBeGreaterThan(0.5);
  expect(firstShare(true)).toBeLessThan(0.5);
});

test("one member that is far ahead of many gets nearly all, however few the rows", () => {
  const behind = [3, 4, 5, 6, 7].map((miss) => offer(() => miss));
  expect(select([...behind, offer(zigzag)], task, OPTIONS).shares.at(-1)).toBeGreaterThan(0.9);
});
