import { describe, expect, test } from "vitest";
import {
  customGradient,
  dropout,
  evaluate,
  gradients,
  loop,
  randomTensors,
  recompute,
  softmax,
  tensor,
} from "./index.js";
import { input, lower, variable } from "./internal.js";

const countOf = (op, outputs, claims) =>
  lower({ outputs }, claims).instructions.filter((instruction) => instruction.op === op).length;

describe("customGradient", () => {
  test("keeps the value and replaces its slope: a straight-through floor", () => {
    const x = tensor([1.5, 2.5]);
    const y = customGradient(x.floor(), [x], (gradient) => [gradient]);
    expect([y, ...gradients(y.square().sum(), [x])].map(evaluate)).toEqual([
      [1, 2],
      [2, 4],
    ]);
  });

  test("gives none to an argument left undefined, and stretches a smaller gradient", () => {
    const [a, b] = [tensor([1, 2]), tensor([3, 4])];
    const y = customGradient(a.mul(b).sum(), [a, b], (gradient) => [undefined, gradient.mul(7)]);
    expect(gradients(y, [a, b]).map(evaluate)).toEqual([
      [0, 0],
      [7, 7],
    ]);
  });

  test("makes a loop differentiable: √x at 16 has slope ⅛", () => {
    const x = tensor(16);
    const root = loop(x, 30, (r) => ({ next: r.add(x.div(r)).mul(0.5), done: tensor(0) }));
    const y = customGradient(root, [x], (gradient) => [gradient.div(root.mul(2))]);
    expect(evaluate(gradients(y, [x])[0])).toBe(0.125);
  });
});

describe("recompute", () => {
  const block = (x) => x.tanh().square();

  test("computes the block a second time, and only for a gradient", () => {
    const x = input("x", [3]);
    const [plain, again] = [block(x).sum(), recompute([x], block).sum()];
    expect(countOf("tanh", [plain, ...gradients(plain, [x])])).toBe(1);
    expect(countOf("tanh", [again, ...gradients(again, [x])])).toBe(2);
    expect(countOf("tanh", [again])).toBe(1);
  });

  test("gives the plain gradient when nested, and to values that the block captures", () => {
    const [x, w] = [tensor([0.5, -1]), tensor([2, 3])];
    const scale = w.sqrt();
    const slopes = (wrap) => {
      const inner = (b) => block(b.mul(scale));
      const y = wrap([x], (a) => wrap([a.add(scale)], inner).mul(a));
      return gradients(y.mul(scale).sum(), [x, w]).flatMap(evaluate);
    };
    const expected = slopes((args, run) => run(...args));
    expect(slopes(recompute)).toEqual(expected.map((value) => expect.closeTo(value, 12)));
  });

  test("refuses a block that would draw other random numbers the second time", () => {
    const [x, random] = [tensor([1, 2]), randomTensors(input("key", [], "int32"))];
    const inside = recompute([x], (a) => dropout(a, 0.5, random));
    expect(() => gradients(inside.sum(), [x])).toThrow("Draw them outside");
    const noise = random.uniform([2]);
    expect(gradients(recompute([x], (a) => a.mul(noise)).sum(), [x])[0].shape).toEqual([2]);
  });
});

describe("lower", () => {
  const x = input("x", [3]);

  test("computes an expression once, however often it was traced", () => {
    expect(countOf("exp", [x.mul(2).exp(), x.mul(2).exp(), x.mul(3).exp()])).toBe(2);
  });

  test("keeps a composite whole for an engine that claims it", () => {
    const counts = (claims) => ["kernel", "exp"].map((op) => countOf(op, [softmax(x)], claims));
    expect([counts(() => true), counts(() => false)]).toEqual([
      [1, 0],
      [0, 1],
    ]);
  });

  test("leaves outside a loop what does not change in it", () => {
    const looped = loop(x, 5, (value) => ({ next: value.add(x.exp()), done: tensor(0) }));
    expect([countOf("exp", [looped]), countOf("add", [looped])]).toEqual([1, 0]);
  });

  test("refuses an update that changes a variable's shape", () => {
    expect(() => lower({ updates: { w: variable("w", [3]).sum() } })).toThrow('"w" has shape [3]');
  });
});
