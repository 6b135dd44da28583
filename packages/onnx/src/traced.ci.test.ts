/** Expected values are the reference engine's, for one row at a time. */
import { createGenerator } from "@quantab/core";
import { feedRows } from "@quantab/core/internal";
import { featureFunction } from "@quantab/preprocessing/internal";
import * as t from "@quantab/tensor";
import { input, referenceEngine, variable } from "@quantab/tensor/internal";
import { expect, test } from "vitest";
import { keysOf } from "./draws.js";
import { RULES } from "./features.js";
import { runOnnx } from "./fixtures/runtime.js";
import { dayOfMonth } from "./functions.js";
import { writeOnnx } from "./protobuf.js";
import { translate } from "./traced.js";
import { concat, Value } from "./value.js";

/** Runs a function of [N, columns] doubles. */
async function run(columns, compute, width) {
  const inputs = columns.map((_, i) => ({
    name: `x${i}`,
    value: new Value("Input", "double", []),
    width: 1,
    description: "",
  }));
  const value = compute(concat(inputs.map(({ value }) => value)), inputs[0].value.mul(0)).reshape([0, width]);
  const bytes = writeOnnx({ inputs, outputs: [{ name: "y", value, width, description: "" }], metadata: {} });
  const [{ y }] = await runOnnx(
    bytes,
    Object.fromEntries(columns.map((cells, i) => [`x${i}`, Float64Array.from(cells)])),
  );
  return y;
}

const generator = createGenerator(0);
const normals = (count) => Float32Array.from({ length: count }, () => generator.normal());
const rows = [0, 1, 2, 3, 4].map(() => normals(6));
const weights = { w: { shape: [2, 3, 3], data: normals(18) } };
const w = variable("w", [2, 3, 3]);
const fixed = t.tensor(Int32Array.of(1, 0, 1));

const CASES = {
  "unary operations": (x) =>
    t.stack(
      [
        x.neg(),
        x.sign(),
        x.floor(),
        x.exp(),
        x.tanh(),
        x.erf(),
        x.sin(),
        x.cos(),
        x.abs().sqrt().log(),
        x.mul(3).toInt().toFloat(),
      ],
      0,
    ),
  "log1p near zero": (x) => x.mul(1e-8).log1p().mul(1e8),
  "operands of other ranks": (x) =>
    x.at(0, 0).mul(w).div(x.abs().sum()).maximum(x.at(0, 1)).minimum(0.3).sub(1),
  "a choice whose other side is NaN": (x) => x.greater(0).select(x.log(), x.equal(x.max()).add(x.less(-1))),
  movements: (x) =>
    t
      .concat([x.expand(1).broadcast([2, 2, 3]), w], 1)
      .transpose([2, 0, 1])
      .slice(2, 1, 4)
      .max([0, 1]),
  "a product with one matrix": (x) => x.matmul(w.at(0, 0)),
  "a product with a stack on the right": (x) => x.matmul(w),
  "a product with a stack on the left": (x) => w.matmul(x.transpose()),
  "attention and norms": (x) => t.attention(t.layerNorm(x, 1e-5), t.rmsNorm(x, 1e-5), x, 0.5),
  "gathering from weights": (x) => w.at(0, 1).gather(x.argsort()),
  "gathering from the row": (x) => x.gather(fixed),
  "sorting, with ties": (x) => t.takeAlong(x, x.sign().argsort()),
  scattering: (x) =>
    t.scatterAdd(x.transpose(), x.at(0, 0).greater(0).toInt(), 3).add(t.scatterAdd(x.transpose(), fixed, 3)),
  "an empty tensor": (x) => x.slice(1, 0, 0).sum(1).add(x.sum(1)),
  "a result that reads no row": () => w.sum(0),
  "a loop that ends in another round for each row": (x) =>
    t.loop(x, 4, (carried) => ({ next: carried.add(x.abs()), done: carried.sum().greater(5) })),
  draws: (x) => t.randomTensors(x.at(0, 0).mul(1000).toInt()).normal([2]),
};

test.for(Object.entries(CASES))("translates %s", async ([, trace]) => {
  const output = trace(input("x", [2, 3]));
  const engine = referenceEngine();
  const program = engine.compile({ outputs: [output] });
  const variables = { w: engine.upload(weights.w) };
  const expected = rows.map((x) => Array.from(program.runSync({ variables, inputs: { x }, steps: 1 })[0]));
  const found = await run(
    [...rows[0].keys()].map((column) => rows.map((row) => row[column])),
    (x, zeros) => translate([output], { x: x.to("float") }, weights, zeros)[0],
    expected[0].length,
  );
  expect(found).toEqual(expected.map((row) => row.map((value) => expect.closeTo(value, 4))));
});

test("refuses a loop that is too long to write out", () => {
  const output = t.loop(input("x", [1]), 1e6, (carried) => ({ next: carried.add(1), done: carried }));
  const x = new Value("Input", "float", []);
  expect(() => translate([output], { x }, {}, x)).toThrow(/up to 1000000 times/);
});

test("a row's key is that of feedRows, on either side of a power of two and below the normal floats", async () => {
  const numeric = Float32Array.of(
    0,
    1,
    -1,
    1 - 2 ** -24,
    2 ** 100,
    2 ** -126,
    3e-45,
    -3.4e38,
    ...normals(20),
  );
  const layout = { numericCount: 1, cardinalities: [9] };
  const categorical = Int32Array.from(numeric.keys());
  const { keys } = feedRows({ ...layout, rows: numeric.length, numeric, categorical }, -7, 0, numeric.length);
  const found = await run(
    [numeric, categorical],
    (x, zeros) =>
      keysOf(
        {
          ...layout,
          numeric: x.gather([0], 1).to("float"),
          categorical: x.gather([1], 1).to("int64"),
          zeros,
        },
        -7,
      ).to("double"),
    1,
  );
  expect(found.flat()).toEqual(Array.from(new Uint32Array(keys.buffer)));
});

test("the day of the month is JavaScript's, from 1896 to 2104", async () => {
  const days = Array.from({ length: 76_000 }, (_, i) => i - 27_000);
  const found = await run([days], dayOfMonth, 1);
  expect(days.filter((day, i) => found[i][0] !== new Date(day * 86_400_000).getUTCDate())).toEqual([]);
});

test.for(["daySine", "dayCosine"])(
  "%s has the encoder's float32 at every hour, where it is 10⁻¹⁶ too",
  async (rule) => {
    const times = Array.from({ length: 96 }, (_, hour) => (hour - 48) * 3_600_000);
    const found = await run([times], (x) => RULES[rule](x, [[]]).fround(), 1);
    const expected = times.map(featureFunction({ rule, table: [] })).map(Math.fround);
    // Adding 0 drops the sign of a zero.
    expect(found.map(([value]) => value + 0)).toEqual(expected.map((value) => value + 0));
  },
);
