import { expect, test } from "vitest";
import { blockOf, type Matrix, multiply, multiplyTransposed, range } from "./design.js";
import { principalDirections } from "./principal.js";
import { finish, finishAsync, Once } from "./steps.js";

// Its lines are [2, 0, 6] and [0, 1, 1.5].
const pattern: Matrix = {
  kind: "pattern",
  width: 3,
  starts: Int32Array.of(0, 2, 4),
  indices: Uint16Array.of(0, 2, 2, 1),
  lineScales: Float32Array.of(2, 0.5),
  columnScales: Float32Array.of(1, 2, 3),
};

test.each([1, 4, 5])("products with %i outputs are those of the matrix written out", (K) => {
  const design = {
    rows: 4,
    blocks: [
      blockOf(pattern, Int32Array.of(1, -1, 0, 1), 2),
      blockOf({ kind: "identity", width: 2 }, Int32Array.of(0, 1, 1, -1)),
      blockOf({ kind: "dense", width: 1, values: Float32Array.of(5, 6, 7, 8) }, range(4)),
    ],
  };
  const X = [
    [1, 0, 2, 3, 1, 0, 5],
    [1, 0, 0, 0, 0, 1, 6],
    [1, 4, 0, 12, 0, 1, 7],
    [1, 0, 2, 3, 0, 0, 8],
  ];
  const times = (A: number[][], B: Float64Array): number[] =>
    A.flatMap((row) => [...range(K)].map((k) => row.reduce((sum, a, j) => sum + a * B[j * K + k], 0)));
  const [W, R] = [7, 4].map((rows) => Float64Array.from(range(rows * K), (i) => ((i * i) % 11) - 4));
  const transposed = X[0].map((_, j) => X.map((row) => row[j]));
  expect([...multiply(design, W, K)]).toEqual(times(X, W));
  expect([...multiplyTransposed(design, R, K)]).toEqual(times(transposed, R));
  const squares = transposed.map((row) => row.map((entry) => entry ** 2));
  expect([...multiplyTransposed(design, R, K, true)]).toEqual(times(squares, R));
});

test("principal directions are a rectangle's sides, the longer first, wherever its centre is", () => {
  const [long, short] = [
    [0.6, 0.8, 0],
    [0, 0, 1],
  ];
  const corners = [-3, 3].flatMap((a) =>
    [-1, 1].flatMap((b) => long.map((own, j) => 9 + a * own + b * short[j])),
  );
  const matrix: Matrix = { kind: "dense", width: 3, values: Float32Array.from(corners) };
  const { directions, count } = finish(principalDirections(matrix, range(4), 3));
  expect(count).toBe(2);
  expect([...directions].map(Math.abs)).toEqual(
    [0.6, 0, 0.8, 0, 0, 1].map((value) => expect.closeTo(value, 5)),
  );
});

test("callers share one run of some work, and its failure", async () => {
  const [once, key] = [new Once<number>(), {}];
  let runs = 0;
  function* work() {
    yield;
    return ++runs;
  }
  const early = once.for(key, key, work);
  early.next();
  expect([
    finish(once.for(key, key, work)),
    await finishAsync(early),
    finish(once.for(key, {}, work)),
  ]).toEqual([1, 1, 2]);
  function* failing() {
    yield;
    throw new Error("No.");
  }
  expect(() => finish(once.for(once, key, failing))).toThrow("No.");
  expect(() => finish(once.for(once, key, work))).toThrow("No.");
});
