import { describe, expect, test } from "vitest";
import { composites, loops, orthogonalising } from "../fixtures/composites.js";
import { assertClose, describeCase, exactEngine, runCase, trace } from "../fixtures/harness.js";
import { primitives } from "../fixtures/primitives.js";
import { engineChecks } from "../fixtures/suite.js";
import { input, variable } from "../internal.js";
import { sizeOf } from "../shape.js";
import { referenceEngine } from "./engine.js";

function indexOf(position, shape) {
  return shape.map((length, axis) => Math.floor(position / sizeOf(shape.slice(axis + 1))) % length);
}

function readerOf({ shape, data }) {
  const along = (index, axis) => (shape[axis] === 1 ? 0 : index[index.length - shape.length + axis]);
  return (...index) =>
    data[shape.reduce((position, length, axis) => position * length + along(index, axis), 0)];
}

describe("in float64, agrees with plain loops and closed forms on", () => {
  for (const family of [...primitives, ...composites, orthogonalising, loops]) {
    test(family.name, async () => {
      // A matrix of known spectrum is rounded to float32 on its way in.
      const tolerance = family === orthogonalising ? 1e-5 : 1e-11;
      for (const [position, example] of family.cases.entries()) {
        const [[{ shape }], [values]] = [trace(example), await runCase(exactEngine, example)];
        const readers = example.operands.map(readerOf);
        // The plain forms are slow, so a large result is sampled, from its last element back.
        const stride = values.length > 1100 ? 37 : 1;
        const places = [...values.keys()].filter((i) => (values.length - 1 - i) % stride === 0);
        assertClose(
          places.map((i) => values[i]),
          places.map((i) => example.plain(indexOf(i, shape), ...readers)),
          { tolerance, relative: family.relative, where: describeCase(example, position) },
        );
      }
    });
  }
});

describe("in float32", () => {
  for (const check of engineChecks(referenceEngine())) test(check.name, check.run);
});

test("a frozen engine gives each record of variables its own result, whatever ran before", () => {
  const engine = referenceEngine({ frozen: true });
  const [x, w] = [input("x", [1, 2]), variable("w", [2, 1])];
  const program = engine.compile({ outputs: [x.matmul(w.mul(w).add(1)), w.neg()] });
  const [first, second] = [Float32Array.of(1, 2), Float32Array.of(3, 0)].map((data) => ({
    w: engine.upload({ shape: [2, 1], data }),
  }));
  const run = (variables, ...values) =>
    program.runSync({ variables, inputs: { x: Float32Array.from(values) } }).flatMap((own) => [...own]);
  // By hand: w² + 1 is (2, 5) for the first, and (10, 1) for the second.
  expect(run(first, 1, 1)).toEqual([7, -1, -2]);
  expect(run(second, 1, 1)).toEqual([11, -3, -0]);
  expect(run(first, 0, 2)).toEqual([10, -1, -2]);
});

test("the suite's comparison refuses a near miss, NaN and a short result", () => {
  for (const wrong of [[1, 2.001], [1, Number.NaN], [1]]) expect(() => assertClose(wrong, [1, 2])).toThrow();
  expect(() => assertClose([0], [1e-10], { relative: true })).toThrow();
});
