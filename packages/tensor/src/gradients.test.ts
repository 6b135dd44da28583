import { describe, expect, test } from "vitest";
import { composites, orthogonalising, probe } from "./fixtures/composites.js";
import { describeCase, floats, listed } from "./fixtures/harness.js";
import { primitives } from "./fixtures/primitives.js";
import { randomGraph } from "./fixtures/random-graphs.js";
import { customGradient, evaluate, gradients, loop, sigmoid, softplus, tensor } from "./index.js";
import { gradientError } from "./internal.js";

const countOf = ({ operands }) => operands.reduce((count, { data }) => count + data.length, 0);
const isFloat = ({ data }) => !(data instanceof Int32Array);

/** Indices stay fixed, and every float operand varies. */
function errorOf({ operands, build }) {
  const loss = (...varying) => {
    const args = operands.map((operand) =>
      isFloat(operand) ? varying.shift() : tensor(operand.data, operand.shape),
    );
    return probe([build(...args)].flat()[0]);
  };
  return gradientError(loss, operands.filter(isFloat));
}

describe("matches central differences in float64:", () => {
  // These hold ties, jumps or values too large for a step of 1e-6, or give no floats.
  const unsuited = /edges|^less|^equal|^select|Int|int32|^argsort|^random/;
  const families = [...primitives, ...composites, orthogonalising].filter(({ name }) => !unsuited.test(name));
  const select = {
    operands: [floats([3, 5]), floats([5], 1), floats([3, 1], 2)],
    build: (x, a, b) => x.less(0).select(a, b.mul(x)),
  };
  const graphs = Array.from({ length: 40 }, (_, seed) => randomGraph(seed));

  for (const { name, cases } of [
    ...families,
    { name: "select", cases: [select] },
    { name: "random graphs", cases: graphs },
  ]) {
    test(name, () => {
      // The slope of newtonSchulz at zero is 1e9, by its ε.
      const small = cases.filter(
        (example) => countOf(example) <= 60 && example.operands[0].data.some(Boolean),
      );
      expect(small.length).toBeGreaterThan(0);
      for (const [i, example] of small.entries()) {
        expect(errorOf(example), describeCase(example, i)).toBeLessThan(1e-6);
      }
    });
  }
});

test("the finite-difference check sees a gradient that is wrong", () => {
  const doubled = (x) => customGradient(x, [x], (gradient) => [gradient.mul(2)]).sum();
  expect(gradientError(doubled, [listed([1, 2])])).toBeCloseTo(1);
});

describe("by hand", () => {
  const slope = (values, loss) => {
    const x = tensor(values);
    return evaluate(gradients(loss(x).sum(), [x])[0].add(0));
  };

  test("ties share the gradient of max, and a ReLU at 0 passes none", () => {
    expect(slope([3, 1, 3], (x) => x.max())).toEqual([0.5, 0, 0.5]);
    expect(slope([-1, 0, 1], (x) => x.relu())).toEqual([0, 0, 1]);
  });

  test("nothing flows through stopGradient, a comparison or an unused tensor", () => {
    expect(slope([2, 3], (x) => x.mul(x.stopGradient()))).toEqual([2, 3]);
    expect(slope([2, 3], (x) => x.less(2.5))).toEqual([0, 0]);
    expect(slope([2, 3], () => tensor(1))).toEqual([0, 0]);
  });

  test("sigmoid and softplus keep finite slopes where eˣ overflows", () => {
    expect(slope([-800, 0, 800], sigmoid)).toEqual([0, 0.25, 0]);
    expect(slope([-800, 0, 800], softplus)).toEqual([0, 0.5, 1]);
  });

  test("a gradient has a gradient: x³ gives 6x", () => {
    expect(slope([1, -2], (x) => gradients(x.square().mul(x).sum(), [x])[0])).toEqual([6, -12]);
  });

  test("an intermediate value has a gradient, and passes it on", () => {
    const x = tensor(3);
    const middle = x.mul(2);
    expect(gradients(middle.square(), [middle, x]).map(evaluate)).toEqual([12, 24]);
  });

  test("a chain of 20,000 operations does not overflow the stack", () => {
    const chain = (x) => Array.from({ length: 20_000 }).reduce((sum) => sum.add(x), x);
    expect(slope(1, chain)).toBe(20_001);
  });
});

test("a loss of many numbers, or one through a loop, is refused", () => {
  const x = tensor([1, 2]);
  expect(() => gradients(x, [x])).toThrow("A gradient needs one number, not [2]");
  const looped = loop(x, 2, (value) => ({ next: value.mul(2), done: tensor(0) }));
  expect(() => gradients(looped.sum(), [x])).toThrow("A loop has no gradient");
});
