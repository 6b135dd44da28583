/** Splits and leaves, by hand and by LightGBM, on both kernels. */
import { readFileSync } from "node:fs";
import type { FitContext, Labelled } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { edgesOf } from "./bins.js";
import { BARE, codes, ENGINES, fitWith, labelled, numbers, tableOf } from "./fixtures/fits.js";
import type { TreeOptions } from "./options.js";
import { decay } from "./plain/losses.js";

const near = (values: number[], digits = 5) => values.map((value) => expect.closeTo(value, digits));

describe.each(Object.entries(ENGINES))("on the %s kernel", (_, engine) => {
  const fit = async (
    train: Labelled,
    options: Partial<TreeOptions> = {},
    context: Partial<FitContext> = {},
  ) => (await fitWith(train, { ...BARE, ...options }, { engine, ...context })).predict;
  // The mean is 5. Cutting after each row gains 30, 48, 66.7, 108 and 76.8.
  const steps = labelled([0, 2, 3, 3, 9, 13], numbers([1, 2, 3, 4, 5, 6]));

  test("a stump cuts where it gains most, midway between two values", async () => {
    const predict = await fit(steps);
    expect(predict(tableOf(numbers([-99, 4.49, 4.51, 99])))).toEqual(near([2, 2, 11, 11]));
  });

  test("a leaf moves by lr · G / (H + l2)", async () => {
    expect((await fit(steps, { lr: 0.5, l2: 2 }))().slice(3, 5)).toEqual(near([5 - 6 / 6, 5 + 6 / 4]));
  });

  test("the leaf that gains most is split next, unless it is too deep", async () => {
    // The left could gain 5.3, and the right 8.
    expect((await fit(steps, { leaves: 3 }))()).toEqual(near([2, 2, 2, 2, 9, 13]));
    expect((await fit(steps, { leaves: 3, depth: 1 }))()).toEqual(near([2, 2, 2, 2, 11, 11]));
  });

  test.each([{ leafRows: 3 }, { leafHessian: 2.5 }])("%o moves the cut", async (least) => {
    expect((await fit(steps, least))().slice(2, 4)).toEqual(near([5 / 3, 25 / 3]));
  });

  test("path smoothing draws a leaf towards its parent", async () => {
    // The root's step is 0, so the left keeps 4/6 of −3, and the right 2/4 of 6.
    expect((await fit(steps, { pathSmoothing: 2 }))().slice(3, 5)).toEqual(near([3, 8]));
  });

  test("a weight counts as copies of its row, in any unit", async () => {
    const predict = await fit({ ...steps, weights: Float64Array.of(1, 1, 1, 1, 3, 1).map((w) => w * 1e200) });
    expect(predict().slice(3, 5)).toEqual(near([2, 10]));
  });

  test("a symmetric tree takes one rule for a whole level", async () => {
    // After the first column, the second gains 16 on the left, and the third 4 on the right.
    const bits = [4, 2, 1].map((bit) => numbers([0, 1, 2, 3, 4, 5, 6, 7].map((row) => row & bit)));
    const train = labelled([0, 0, 4, 4, 20, 22, 20, 22], ...bits);
    expect((await fit(train, { leaves: 4 }))()).toEqual(near([...train.targets]));
    expect((await fit(train, { leaves: 4, growth: "symmetric" }))()).toEqual(
      near([0, 0, 4, 4, 21, 21, 21, 21]),
    );
  });

  test.each([0, 10])("gaps whose target is %d go to the side that has it", async (target) => {
    const train = labelled([0, 0, 0, 10, 10, target], numbers([1, 2, 3, 4, 5, NaN]));
    expect((await fit(train))()).toEqual(near([...train.targets]));
  });

  test("a column can tell by its gaps alone", async () => {
    const predict = await fit(labelled([0, 0, 6], numbers([7, 7, NaN])));
    expect(predict(tableOf(numbers([7, 1e300, -1e300, NaN])))).toEqual(near([0, 0, 0, 6]));
  });

  test("where training had no gap, one goes with the greater number of rows", async () => {
    const mirrored = { ...steps, targets: steps.targets.toReversed() };
    for (const train of [steps, mirrored])
      expect((await fit(train))(tableOf(numbers([NaN])))).toEqual(near([2]));
  });

  test("one split parts any two sets of levels, and an unseen level joins the larger", async () => {
    const predict = await fit(labelled([9, 1, 9, 1, 9, 9, 1], codes([0, 1, 2, 3, 4, 4, -1], 5)));
    expect(predict(tableOf(codes([0, 1, 2, 3, 4, -1, 5], 5)))).toEqual(near([9, 1, 9, 1, 9, 1, 9]));
  });

  test("rare levels go one way together", async () => {
    const train = labelled([0, 0, 0, 8, 8, 8, 0, 12], codes([0, 0, 0, 1, 1, 1, 2, 3], 4));
    expect((await fit(train, { categoryRows: 2 }))().slice(5)).toEqual(near([7.2, 7.2, 7.2]));
  });

  test("under the quantile loss, a leaf is its rows' weighted quantile", async () => {
    const train = labelled([1, 2, 3, 4, 5, 10, 20, 30, 40, 900], numbers([0, 0, 0, 0, 0, 1, 1, 1, 1, 1]));
    const options = { loss: "quantile", level: 0.7 } as const;
    expect((await fit(train, options))().slice(4, 6)).toEqual(near([4, 40], 3));
    const weights = Float64Array.of(1, 1, 1, 1, 1, 1, 9, 1, 1, 1);
    expect((await fit({ ...train, weights }, options))().slice(4, 6)).toEqual(near([4, 20], 3));
  });

  test("with three classes, one tree takes a Newton step for each", async () => {
    // From shares of ½, ¼, ¼, the left has G = (−1, ½, ½) and H = (½, ⅜, ⅜).
    const predict = await fit(labelled([0, 0, 1, 2], numbers([0, 0, 1, 1])), {}, { classes: 3 });
    const odds = [0.5 * Math.exp(2), 0.25 * Math.exp(-4 / 3), 0.25 * Math.exp(-4 / 3)];
    expect(predict().slice(0, 3)).toEqual(near(odds.map((own) => own / (odds[0] + 2 * odds[1]))));
  });

  const oracle = JSON.parse(readFileSync(new URL("fixtures/lightgbm.json", import.meta.url), "utf8"));
  test.each(["squared", "weighted", "logistic"])("12 rounds with gaps match LightGBM's: %s", async (name) => {
    const classes = name === "logistic" ? 2 : 0;
    const columns = oracle.columns.map((cells: (number | null)[]) =>
      numbers(cells.map((cell) => cell ?? NaN)),
    );
    const train = labelled(classes ? oracle.classes : oracle.numbers, ...columns);
    const weights = name === "squared" ? undefined : Float64Array.from(oracle.weights);
    const options = { rounds: 12, lr: 0.3, leaves: 7, depth: 4, leafHessian: 2.7, l2: classes ? 0 : 1.5 };
    const values = (await fit({ ...train, weights }, options, { classes }))();
    expect(values.filter((_, i) => !classes || i % 2)).toEqual(near(oracle[name]));
  });
});

test("bins hold equal rows, and a frequent value has one to itself", () => {
  const rising = Array.from({ length: 12 }, (_, i) => i + 1);
  expect([...edgesOf(Float32Array.from(rising), 4)]).toEqual([3.5, 6.5, 9.5]);
  expect([...edgesOf(Float32Array.from([...rising, ...Array(99).fill(13)]), 4)]).toEqual([4.5, 8.5, 12.5]);
});

test("an edge parts neighbouring floats", () => {
  const pair = Float32Array.of(1 + 2 ** -23, 1 + 2 ** -22);
  expect([...edgesOf(pair, 4)]).toEqual([pair[0]]);
});

test("the portable exponential is within 1e-5 of Math.exp", () => {
  for (let x = 0; x >= -32; x -= 0.25) expect(decay(x) / Math.exp(x)).toBeCloseTo(1, 4.7);
});
