import { expect, test } from "vitest";
import {
  attention,
  concat,
  evaluate,
  evaluateFlat,
  full,
  loop,
  randomTensors,
  scatterAdd,
  takeAlong,
  tensor,
  topK,
} from "./index.js";

const matrix = full([2, 3], 1);
const rows = tensor(Int32Array.of(0, 1, 1));

test.each([
  ["add cannot broadcast [2, 3] with [2]", () => matrix.add([1, 2])],
  ["Cannot multiply [2, 3] by [2, 3]", () => matrix.matmul(matrix)],
  ["Cannot reshape [2, 3] to [4, -1]", () => matrix.reshape([4, -1])],
  ["Cannot broadcast [2, 3] to [3]", () => matrix.broadcast([3])],
  ["[0, 0] is no order of the axes of [2, 3]", () => matrix.transpose([0, 0])],
  ["Shape [2, 3] has no axis 2", () => matrix.sum(2)],
  ["Axis 1 of [2, 3] has no slice 2 to 4", () => matrix.slice(1, 2, 4)],
  ["Cannot join [2, 3] and [3, 2] on axis 0", () => concat([matrix, matrix.transpose()], 0)],
  ["Cannot scatter [2, 3] by [3]", () => scatterAdd(matrix, rows, 2)],
  ["Cannot take [3, 1] along [2, 3]", () => takeAlong(matrix, rows.expand(1))],
  ["Attention cannot join [2, 3], [3, 2], [2, 3]", () => attention(matrix, matrix.transpose(), matrix, 1)],
  ["A round must give [2, 3] and one flag", () => loop(matrix, 1, (x) => ({ next: x, done: x }))],
  ["needs int32, not float32. Convert it with .toInt()", () => matrix.gather(matrix)],
  ["needs float32, not int32. Convert it with .toFloat()", () => rows.add(1)],
  ["3 values do not fill the shape [2, 2]", () => tensor([1, 2, 3], [2, 2])],
  ["The rows are uneven: [2] beside [1]", () => tensor([[1, 2], [3], [4, 5, 6]])],
  ["A shape is a list of whole numbers, not [1.5]", () => full([1.5], 0)],
])("tracing throws: %s", (message, mistake) => {
  expect(mistake).toThrow(
    expect.objectContaining({ name: "ShapeError", message: expect.stringContaining(message) }),
  );
});

test("a shape error's stack leads to the line that traced it", () => {
  function myLoss() {
    return matrix.sub([1, 2]);
  }
  expect(myLoss).toThrow(expect.objectContaining({ stack: expect.stringContaining("myLoss") }));
});

test("reductions over axes that are not neighbours, negative positions and broadcast products, by hand", () => {
  const cube = tensor(Float32Array.of(1, 2, 3, 4, 5, 6, 7, 8), [2, 2, 2]);
  expect(evaluate(cube.sum([0, 2]))).toEqual([14, 22]);
  expect(evaluate(cube.mean([0, -1], true))).toEqual([[[3.5], [5.5]]]);
  expect(evaluate(cube.at(-1, -1).slice(0, -1))).toEqual([[6, 8]]);
  expect(evaluateFlat(cube.matmul([[1], [10]]))).toEqual([21, 43, 65, 87]);
  expect(evaluateFlat(tensor([[1, 10]]).matmul(cube))).toEqual([31, 42, 75, 86]);
  expect(evaluate(topK(tensor([3, 9, 3, 1]), 3).indices)).toEqual([1, 0, 2]);
});

test("draws have their distribution's moments, and neither keys nor call sites are correlated", () => {
  const count = 20_000;
  const random = randomTensors(tensor(Int32Array.of(0, 1)));
  const [u, v, z] = [
    random.uniform([count]).sub(0.5),
    random.uniform([count]).sub(0.5),
    random.normal([count]),
  ];
  // Each is a statistic, its expectation, and the standard deviation of one term.
  const statistics = [
    [u, 0, 0.29],
    [u.square(), 1 / 12, 0.075],
    [u.mul(v), 0, 1 / 12],
    [u.at(0, 0).mul(u.at(0, 1)), 0, 1 / 12],
    [u.slice(1, 1).mul(u.slice(1, 0, -1)), 0, 1 / 12],
    [z, 0, 1],
    [z.square(), 1, 1.42],
    [z.square().square(), 3, 9.8],
  ];
  for (const [terms, expected, deviation] of statistics) {
    expect(Math.abs(evaluate(terms.mean()) - expected)).toBeLessThan((4 * deviation) / Math.sqrt(count));
  }
});
