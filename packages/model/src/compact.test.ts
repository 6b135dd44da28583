import { expect, test } from "vitest";
import { compactEnsemble } from "./compact.js";

/** 256 values, half of them −size and half size, whose deviation is `size`. */
const signs = (size) => ({
  shape: [2, 128],
  data: new Float32Array(256).map((_, i) => (i % 2 ? size : -size)),
});
const compact = (tensors, relativeError) =>
  compactEnsemble(
    {
      parts: [{ state: null, share: 1 }],
      tensors: Object.fromEntries(Object.entries(tensors).map(([name, own]) => [`part0/${name}`, own])),
    },
    relativeError,
  ).tensors;

test("a matrix keeps more digits the more exact its model is, and bin edges keep all", () => {
  const tensors = {
    "member0/backbone/head.weight": signs(1.1),
    "member0/backbone/embedding.edges": signs(1.1),
  };
  const firsts = (relativeError) => Object.values(compact(tensors, relativeError)).map(({ data }) => data[1]);
  // By hand: the steps 0.33 and 0.033 fall to ¼ and 1/32, whose nearest multiples are 1 and 35/32.
  const exact = Math.fround(1.1);
  expect([1, 5, 0.1, 0, NaN].map(firsts)).toEqual([1, 1, 35 / 32, exact, exact].map((own) => [own, exact]));
});

test("an input scale goes into the rows of its own member's first matrix", () => {
  const matrix = { shape: [2, 2], data: Float32Array.of(1, 2, 3, 4) };
  const tensors = {
    "member0/backbone/scale": { shape: [2, 1], data: Float32Array.of(10, -1) },
    "member0/backbone/layer0.weight": matrix,
    "member1/backbone/layer0.weight": matrix,
  };
  expect(Object.values(compact(tensors, 1)).map(({ data }) => [...data])).toEqual([
    [10, 20, -3, -4],
    [1, 2, 3, 4],
  ]);
});

test("an array that encoders share stays one array", () => {
  const basis = signs(1.1);
  const [first, second] = Object.values(
    compact({ "encoder0/textBasis0": basis, "encoder1/textBasis0": basis }, 1),
  );
  expect(first.data[1]).toBe(1);
  expect(second.data).toBe(first.data);
});
