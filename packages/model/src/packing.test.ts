import fc from "fast-check";
import { expect, test } from "vitest";
import { packTensors, unpackTensors } from "./packing.js";

const flat = (data) => ({ shape: [data.length], data });

test("the bytes are the codes that the format describes", () => {
  // By hand: the type 149 for a unit of ½, one axis, of 16, the order 0, and then −½, ½ and 14 zeros.
  const data = Float32Array.from({ length: 16 }, (_, i) => [-0.5, 0.5][i] ?? 0);
  const bits = ["000000010010110", "010", "000010001", "1", "010", "011", "1".repeat(14)].join("");
  const bytes = bits.match(/.{8}/g).map((byte) => Number.parseInt(byte, 2));
  expect([...packTensors({ a: flat(data) }).a.data]).toEqual([...bytes, 0, 0, 0, 0]);
});

test("every tensor comes back with the same type, shape and bits", () => {
  const wholes = fc.nat(31).chain((digits) =>
    fc.array(fc.oneof(fc.constant(0), fc.integer({ min: -(2 ** digits), max: 2 ** digits - 1 })), {
      maxLength: 200,
      size: "max",
    }),
  );
  const odd = fc.constantFrom([], [], [], [-0], [NaN], [Infinity], [0.1], [2 ** 23 - 1, 1 - 2 ** 23]);
  let packed = 0;
  const property = fc.property(wholes, fc.integer({ min: -149, max: 10 }), odd, (values, power, others) => {
    const floats = Float32Array.from([...values.map((value) => value * 2 ** power), ...others]);
    const tensors = {
      whole: { shape: [1, values.length, 1], data: Int32Array.from(values) },
      single: flat(floats),
      double: flat(Float64Array.from(floats)),
    };
    const stored = packTensors(tensors);
    if (stored.single.data instanceof Uint8Array) packed++;
    expect(unpackTensors(stored)).toEqual(tensors);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
  expect(packed).toBeGreaterThan(50);
});

test("bytes that end early, or claim more values than they have bits, are refused", () => {
  const { data } = packTensors({ a: flat(new Int32Array(1000).fill(3)) }).a;
  expect(() => unpackTensors({ a: flat(data.slice(0, -20)) })).toThrow(RangeError);
  expect(() => unpackTensors({ a: flat(data.slice(0, 20)) })).toThrow(/shorter than its shape/);
});
