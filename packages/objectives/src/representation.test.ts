import { createGenerator } from "@quantab/core";
import { evaluateFlat, full, gradients, randomTensors, type Tensor, tensor } from "@quantab/tensor";
import { gradientError } from "@quantab/tensor/internal";
import { describe, expect, test } from "vitest";
import { contextOf, expectClose } from "./fixtures/context.js";
import { ordinalEntropy, rotReg } from "./representation.js";
import { selfTransport } from "./transport.js";

test("a sample of two rows is one of the batch's pairs, and every pair comes up", () => {
  // By hand: the features are √2 apart, and the targets 1, 2 or 3. The predictions are exact.
  const target = tensor([[0, 1, 3]]);
  const features = tensor([1, 0, 0, 0, 2, 0, 0, 0, 3], [1, 3, 3]);
  const gaps = Array.from({ length: 20 }, (_, step) => {
    const random = randomTensors(tensor(Int32Array.of(step), []));
    const context = contextOf<null>({ output: target.expand(-1), target, features, random });
    const [loss] = evaluateFlat(ordinalEntropy({ lambdaD: 1, samples: 2 }).loss(context));
    return (-loss / Math.SQRT2).toFixed(6);
  });
  expect(new Set(gaps)).toEqual(new Set(["1.000000", "2.000000", "3.000000"]));
});

test.each([ordinalEntropy(), rotReg()])(
  "$name has finite gradients for equal and for zero features",
  (objective) => {
    const features = tensor([1, 2, 1, 2, 0, 0, 0, 0], [1, 4, 2]);
    const output = full([1, 4, objective.outputs], 0);
    const loss = objective.loss(contextOf({ output, features, target: tensor([[0, 1, 2, 3]]) }));
    expect(evaluateFlat(gradients(loss, [features])[0]).every(Number.isFinite)).toBe(true);
  },
);

describe("selfTransport", () => {
  const gaps = (points: Tensor): Tensor => points.expand(-1).sub(points.expand(1)).abs();

  test("swaps two points, though the gradient's system is then singular", () => {
    const costs = gaps(tensor([[1, 4]]));
    const value = selfTransport(costs, 0.5);
    expectClose(value, [3]);
    expectClose(gradients(value, [costs])[0], [0, 0.5, 0.5, 0], 1e-4);
  });

  test("pairs off neighbours when γ is small", () => {
    expectClose(selfTransport(gaps(tensor([[0, 1, 10, 13]])), 0.1), [(1 + 3) / 2], 1e-3);
  });

  // The differences see where the iteration stops, and the closed form does not.
  test.each([0.1, 1, 100])("has the gradient of finite differences on 30 points, with γ = %d", (gamma) => {
    const generator = createGenerator(1);
    const points = { shape: [1, 30], data: Float64Array.from({ length: 30 }, () => generator.uniform(0, 2)) };
    expect(gradientError((x) => selfTransport(gaps(x), gamma).mul(30), [points])).toBeLessThan(5e-3);
  });
});
