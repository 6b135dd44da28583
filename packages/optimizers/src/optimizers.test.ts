import type { Optimizer, ParameterTags, Schedule } from "@quantab/core";
import { evaluateFlat, type Tensor, tensor } from "@quantab/tensor";
import { describe, expect, test } from "vitest";
import pytorch from "./fixtures/updates.json" with { type: "json" };
import { adamw, muon } from "./index.js";

const CONSTANT: Schedule = { rate: 1, matrixRate: 1, decay: 1, dropout: 1 };

/** The parameter after one step for each gradient. */
function train(
  optimizer: Optimizer,
  tags: ParameterTags,
  start: number[],
  gradients: number[][],
  schedule = {},
) {
  const literal = (values: number[]) => tensor(values, tags.shape);
  let value = literal(start);
  let slots: Record<string, Tensor> = Object.fromEntries(
    optimizer.slots(tags).map((name) => [name, value.mul(0)]),
  );
  gradients.forEach((gradient, done) => {
    const numbers = Object.entries(optimizer.rates(done + 1, { ...CONSTANT, ...schedule }));
    const rates = Object.fromEntries(numbers.map(([name, rate]) => [name, tensor(rate)]));
    ({ value, slots } = optimizer.update({ tags, value, gradient: literal(gradient), slots, rates }));
  });
  return evaluateFlat(value);
}

const near = (values: number[], digits = 5) => values.map((value) => expect.closeTo(value, digits));

test.each(pytorch.cases)(
  "five steps of $optimizer on a $tags.role of $tags.shape match torch.optim",
  (entry) => {
    const { lr, weightDecay } = pytorch.options;
    const optimizer = entry.optimizer === "muon" ? muon(pytorch.options) : adamw({ lr, weightDecay });
    expect(train(optimizer, entry.tags as ParameterTags, entry.start, entry.gradients)).toEqual(
      near(entry.end),
    );
  },
);

describe("adamw", () => {
  // By hand: Adam's first step moves by the rate, against the gradient's sign. Here f = 0.5 · 4.
  const optimizer = adamw({ lr: 0.1, weightDecay: 0.5, scaleLrFactor: 4 });
  const tags: ParameterTags = { shape: [1], role: "weight", rateFactor: 0.5, group: "scale" };

  test("multiplies the rate by the parameter's factor, its group's and the schedule's", () => {
    const end = train(optimizer, tags, [10], [[3]], { rate: 0.5, decay: 0.2 });
    expect(end).toEqual(near([10 * (1 - 0.1 * 0.1) - 0.1]));
  });

  test("applies the factor to the decay twice where the tags ask for it", () => {
    const end = train(optimizer, { ...tags, factorScalesDecay: true }, [10], [[3]]);
    expect(end).toEqual(near([10 * (1 - 0.1 * 0.5 * 2 ** 2) - 0.2]));
  });
});

describe("muon", () => {
  // Five Newton-Schulz steps on [[1, 2, 3], [4, 5, 6]], by Jordan's reference code in float64.
  const gradient = [1, 2, 3, 4, 5, 6];
  const orthogonal = [-0.56829, 0.057742, 0.683774, 0.563355, 0.405613, 0.247871];
  const ones = gradient.map(() => 1);
  const optimizer = muon({ muonLr: 0.5, weightDecay: 0.2, firstLayerLrFactor: 3 });
  const tags: ParameterTags = { shape: [2, 3], role: "hidden", aspect: 0.3 };
  const moved = (kept: number, rate: number) => near(orthogonal.map((x) => kept - rate * x));

  test("steps along the orthogonalised gradient, by √max(1, aspect)", () => {
    expect(train(optimizer, tags, ones, [gradient])).toEqual(moved(0.9, 0.5));
    expect(train(optimizer, { ...tags, aspect: 4 }, ones, [gradient])).toEqual(moved(0.9, 1));
  });

  test("follows the schedule for matrices, and not that of Adam's rate", () => {
    const schedule = { rate: 0, matrixRate: 0.5, decay: 0.4 };
    expect(train(optimizer, tags, ones, [gradient], schedule)).toEqual(moved(0.98, 0.25));
  });

  test("lets a rate factor change the decay at most", () => {
    const first = { ...tags, group: "firstLayer" } as const;
    expect(train(optimizer, first, ones, [gradient])).toEqual(moved(0.9, 0.5));
    expect(train(optimizer, { ...first, factorScalesDecay: true }, ones, [gradient])).toEqual(
      moved(0.7, 0.5),
    );
  });

  test("orthogonalises each member alone, and does not move one that has no gradient", () => {
    const gradients = [[...gradient.map((x) => 100 * x), ...gradient, ...gradient.map(() => 0)]];
    const end = train(optimizer, { ...tags, shape: [3, 2, 3] }, [...ones, ...ones, ...ones], gradients);
    expect(end).toEqual([...moved(0.9, 0.5), ...moved(0.9, 0.5), ...moved(0.9, 0)]);
  });
});
