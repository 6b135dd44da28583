import { expect, test } from "vitest";
import { thinned } from "./thinning.js";

// Points in a plane, whose mean under the shares is the origin. The last two are the same model.
const distances = [
  [-1, 0],
  [1, 0.2],
  [1, -0.1],
  [1, -0.1],
].map((point) => Float64Array.from(point));
const shares = [1 / 2, 1 / 6, 1 / 6, 1 / 6];
const costs = [10, 10, 10, 30];
const near = (values) => values.map((value) => expect.closeTo(value, 4));

test("of two equal members the dearer goes, and its twin takes its share", () => {
  expect(thinned(distances, shares, costs, [{ cost: 0, miss: 1e-6 }])).toEqual(
    near([1 / 2, 1 / 6, 1 / 3, 0]),
  );
});

test("a larger allowance drops more, and the rest get the shares that miss least", () => {
  // By hand: the point nearest to the origin on the line from (−1, 0) to (1, −0.1) is at 2 / 4.01, and misses by 0.01 / 4.01.
  const allowed = (miss) => thinned(distances, shares, costs, [{ cost: 0, miss }]);
  expect(allowed(0.0025)).toEqual(near([2.01 / 4.01, 0, 2 / 4.01, 0]));
  expect(allowed(0.0024).filter(Boolean)).toHaveLength(3);
  expect(allowed(Infinity).filter(Boolean)).toEqual([1]);
});

test("nothing goes once the cost is low enough", () => {
  expect(thinned(distances, shares, costs, [{ cost: 60, miss: 1 }])).toEqual(shares);
  expect(thinned(distances, shares, costs, [{ cost: 30, miss: 1 }]).filter(Boolean)).toHaveLength(3);
});
