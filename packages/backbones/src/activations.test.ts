import { evaluateFlat, gradients, tensor } from "@quantab/tensor";
import { evaluateOn, referenceEngine } from "@quantab/tensor/internal";
import { expect, test } from "vitest";
import { ACTIVATIONS } from "./activations.js";

const POINTS = [-30, -3, -0.5, 0, 0.7, 4, 19, 21];

test.each([
  ["mish", (z: number) => z * Math.tanh(Math.log1p(Math.exp(z)))],
  ["silu", (z: number) => z / (1 + Math.exp(-z))],
] as const)("%s equals its definition", (name, definition) => {
  const expected = POINTS.map((z) => expect.closeTo(definition(z), 10));
  expect(evaluateFlat(ACTIVATIONS[name](tensor(POINTS)))).toEqual(expected);
});

test.each(["mish", "silu"] as const)(
  "%s is ReLU far from zero, and does not overflow in float32",
  async (name) => {
    const z = tensor([-1e6, -100, 100, 1e6]);
    const value = ACTIVATIONS[name](z);
    const [values, slopes] = await evaluateOn(referenceEngine(), [value, ...gradients(value.sum(), [z])]);
    expect([...values.data]).toEqual([0, 0, 100, 1e6].map((x) => expect.closeTo(x, 6)));
    expect([...slopes.data]).toEqual([0, 0, 1, 1].map((x) => expect.closeTo(x, 6)));
  },
);
