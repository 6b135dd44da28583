import { dropout, gradients, newtonSchulz, randomTensors, recompute, type Tensor } from "@quantab/tensor";
import { type Computation, input, lower, variable } from "@quantab/tensor/internal";
import { expect, test } from "vitest";
import { plan } from "./plan.js";
import { claims } from "./translate.js";

const planOf = (computation: Computation) => plan(lower(computation, claims));
const kindsOf = (computation: Computation) => planOf(computation).operations.map(({ kind }) => kind);
const scratchOf = (computation: Computation) =>
  planOf(computation).slots.find(({ role }) => role === "scratch")?.size;
const [x, w] = [input("x", [64, 64]), variable("w", [64, 64])];

test("reshapes, transposes, slices and broadcasts go into a product for free", () => {
  const left = x.slice(0, 8, 40).reshape([4, 8, 64]);
  expect(kindsOf({ outputs: [left.matmul(w.transpose().broadcast([4, 64, 64]))] })).toEqual(["matmul"]);
});

test("bias, activation and dropout are one pass over a layer, in the product's memory", () => {
  const random = randomTensors(input("key", [], "int32"));
  const layer = dropout(
    x
      .matmul(w)
      .add(variable("b", [64]))
      .relu(),
    0.1,
    random,
  );
  const large = planOf({ outputs: [layer.sum()] }).operations.filter(
    ({ writes }) => writes[0].buffer.size > 1,
  );
  expect(large.map(({ kind }) => kind)).toEqual(["matmul", "map"]);
  expect(scratchOf({ outputs: [layer.sum()] })).toBeLessThan(1.1 * 64 * 64);
});

test("an optimizer's update is one pass, in place", () => {
  const momentum = variable("m", [64, 64]).mul(0.9).add(x);
  const computation = { updates: { m: momentum, w: w.sub(momentum.div(momentum.abs().sqrt().add(1))) } };
  expect([kindsOf(computation), scratchOf(computation)]).toEqual([["map"], 0]);
});

test("a norm reads its tensor once", () => {
  expect(kindsOf({ outputs: [x.square().sum()] })).toEqual(["sum"]);
});

test("all layers are orthogonalised in one call", () => {
  expect(kindsOf({ outputs: [x, w].map(newtonSchulz) })).toEqual(["newtonSchulz"]);
});

test("a chain of products alternates between two buffers", () => {
  const chain = Array.from({ length: 20 }).reduce<Tensor>((value) => value.matmul(w), x);
  expect(scratchOf({ outputs: [chain] })).toBe(2 * 64 * 64);
});

test("recomputed blocks do not keep their insides", () => {
  const block = (value: Tensor, weight: Tensor) =>
    Array.from({ length: 6 }).reduce<Tensor>((inner) => inner.matmul(weight).tanh(), value);
  const scratchWith = (apply: typeof block) => {
    const result = Array.from({ length: 8 }).reduce<Tensor>(
      (value) => apply(value, w),
      input("tall", [1024, 64]),
    );
    return scratchOf({ outputs: gradients(result.sum(), [w]) }) ?? 0;
  };
  expect(scratchWith((...args) => recompute(args, block))).toBeLessThan(0.5 * scratchWith(block));
});
