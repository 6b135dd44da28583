import { type Column, createGenerator, type Labelled, mean, type Stored, selectRows } from "@quantab/core";
import { createNativeEngine } from "@quantab/engine-native";
import { describe, expect, test } from "vitest";
import { BARE, codes, ENGINES, fitWith, labelled, numbers, tableOf, untidy } from "./fixtures/fits.js";
import { trees } from "./index.js";
import type { TreeOptions } from "./options.js";

const stored = ({ fitted: { state, tensors } }: { fitted: Stored }): Stored => ({ state, tensors });
const rmse = (values: ArrayLike<number>, { targets }: Labelled): number =>
  Math.sqrt(mean(targets.map((target, row) => (target - values[row]) ** 2)));

/** y = f(x, a standard normal), for x uniform from 0 to 1. */
function curve(rows: number, seed: number, f: (x: number, noise: number) => number): Labelled {
  const generator = createGenerator(seed);
  const x = new Float64Array(rows).map(() => generator.uniform());
  return labelled(
    x.map((own) => f(own, generator.normal())),
    numbers(x),
  );
}

describe("repeatability", () => {
  const SETTINGS: Partial<TreeOptions>[] = [
    { growth: "leafwise", thresholds: "best" },
    { growth: "symmetric", leafRows: 3, pathSmoothing: 4, columnShare: 0.7 },
    { growth: "leafwise", thresholds: "random", jitter: 0, rowShare: 1, l2: 0, bins: 17, leafHessian: 1 },
  ];
  const cases = [0, 2, 4, 11].flatMap((classes) => SETTINGS.map((options) => ({ classes, options })));
  cases.push({ classes: 0, options: { loss: "quantile", level: 0.8 } });

  test.each(cases)(
    "both kernels store the same bits: $classes classes, $options",
    async ({ classes, options }) => {
      const [train, validation] = [untidy(400, classes, 1), untidy(100, classes, 2)];
      const all = { rounds: 10, patience: 0, lr: 0.3, leaves: 16, ...options };
      const native = await fitWith(train, all, { classes, validation });
      expect(native.fitted.tensors["forest/forks"].data.length).toBeGreaterThan(50);
      expect(stored(await fitWith(train, all, { classes, validation, engine: ENGINES.plain }))).toEqual(
        stored(native),
      );
    },
  );

  test.each([0, 11])("with %d classes, the threads change nothing and the seed does", async (classes) => {
    const train = untidy(20_000, classes, 1);
    const fit = async (context: object) =>
      stored(await fitWith(train, { rounds: 3, patience: 0, spread: false }, { classes, ...context }));
    const alone = await fit({ threads: 1 });
    const others = [
      { threads: 3 },
      { engine: createNativeEngine({ threads: 7 }) },
      { engine: ENGINES.plain },
    ];
    for (const other of await Promise.all(others.map(fit))) expect(other).toEqual(alone);
    expect(await fit({ seed: 1 })).not.toEqual(alone);
  });

  test("a row's estimate depends on no other row", async () => {
    const train = untidy(700, 0, 1);
    const { predictor } = await fitWith(train, { rounds: 20, patience: 0 });
    const all = await predictor.estimateAsync(train.table, { spread: true });
    expect(predictor.estimate(selectRows(train.table, [650]), { spread: true })).toEqual({
      values: all.values.slice(650, 651),
      knots: all.knots?.slice(650 * 7, 651 * 7),
    });
  });
});

describe("stopping", () => {
  const [train, validation] = [1, 2].map((seed) => curve(200, seed, (x, noise) => 4 * x + noise));
  const quick = { lr: 0.2, spread: false };

  test("the trees up to the lowest validation error are kept, and that many rounds give them again", async () => {
    const reported: (number | undefined)[] = [];
    const report = ({ validationError }: { validationError?: number }) => reported.push(validationError);
    const stopped = await fitWith(train, { ...quick, patience: 10 }, { validation, report });
    const errors: number[] = [];
    for (let rounds = 1; rounds <= stopped.rounds + 10; rounds++) {
      const fixed = await fitWith(train, { ...quick, rounds, patience: 0 });
      errors.push(rmse(fixed.predict(validation.table), validation));
      if (rounds === stopped.rounds) expect(stored(fixed)).toEqual(stored(stopped));
    }
    expect(errors.indexOf(Math.min(...errors))).toBe(stopped.rounds - 1);
    expect(reported.at(-1)).toBeCloseTo(Math.min(...errors), 9);
    expect(rmse(stopped.fitted.heldOut.estimate.values, validation)).toBe(Math.min(...errors));
  });

  test.each(Object.entries(ENGINES))(
    "on the %s kernel, a timer can end a fit with the trees so far",
    async (_, engine) => {
      const endless = { rounds: 1e9, maxNumbers: 1e9, patience: 0, leaves: 2 };
      const { fitted, rounds } = await fitWith(train, endless, { engine, signal: AbortSignal.timeout(20) });
      expect(rounds).toBeGreaterThan(0);
      expect(fitted.notes[0]).toMatch(/time for/);
    },
  );

  test("maxNumbers bounds the model", async () => {
    // A stump for 20 classes holds its size, one fork of 2 numbers, and 2 leaves of 20.
    const options = { ...BARE, lr: 0.1, rounds: 100, maxNumbers: 430 };
    expect((await fitWith(untidy(300, 20, 1), options, { classes: 20 })).rounds).toBe(10);
  });

  test("options that cannot work are refused", async () => {
    await expect(fitWith(train, {})).rejects.toThrow(/needs validation rows/);
    await expect(fitWith(untidy(50, 2, 1), { ...BARE, loss: "quantile" }, { classes: 2 })).rejects.toThrow(
      /for numbers/,
    );
  });
});

describe("what is learnt", () => {
  test("the spread follows noise that grows", async () => {
    const [train, validation] = [1, 2].map((seed) =>
      curve(3000, seed, (x, noise) => (x < 0.5 ? 1 : 4) * noise),
    );
    const { predictor } = await fitWith(train, {}, { validation });
    const { knots = [] } = predictor.estimate(tableOf(numbers([0.25, 0.75])), { spread: true });
    // A normal's 90% interval is 3.29 deviations wide.
    expect((knots[6] - knots[0]) / 3.29).toBeCloseTo(1, 0.3);
    expect((knots[13] - knots[7]) / (4 * 3.29)).toBeCloseTo(1, 0.3);
    const without = await fitWith(train, { spread: false }, { validation });
    expect(without.fitted.heldOut.estimate.knots).toBeUndefined();
  });

  test("under a logarithm, predictions are still means", async () => {
    // The log-normal's mean is e^½ = 1.65 times its median.
    const [train, validation] = [1, 2].map((seed) => curve(4000, seed, (x, noise) => Math.exp(x + noise)));
    const { predict } = await fitWith(train, { logarithm: true, spread: false }, { validation });
    expect(mean(predict()) / ((Math.E - 1) * Math.exp(0.5))).toBeCloseTo(1, 1);
    const signed = await fitWith(labelled([-1, 1], numbers([0, 1])), { ...BARE, logarithm: true });
    expect(signed.predict()).toEqual([-1, 1]);
    expect(signed.fitted.notes[1]).toMatch(/No logarithm/);
  });

  test("of 500 levels, an effect is found and noise is not", async () => {
    const draw = (seed: number, effect: number): Labelled => {
      const generator = createGenerator(seed);
      const levels = Array.from({ length: 4000 }, () => generator.integer(500));
      return labelled(
        levels.map((level) => effect * (level % 2) + generator.normal()),
        codes(levels, 500),
      );
    };
    for (const [effect, most] of [
      [4, 1.15],
      [0, 1.05],
    ]) {
      const { predict } = await fitWith(draw(1, effect), { rounds: 40, lr: 0.1, patience: 0, spread: false });
      expect(rmse(predict(draw(2, effect).table), draw(2, effect))).toBeLessThan(most);
    }
  });

  test("30 classes are told apart through a sketch of 8 channels", async () => {
    const [train, fresh] = [1, 2].map((seed) => curve(1500, seed, (x) => Math.floor(30 * x)));
    const values = (await fitWith(train, { rounds: 60, lr: 0.2, patience: 0 }, { classes: 30 })).predict(
      fresh.table,
    );
    expect(mean(fresh.targets.map((target, row) => +(values[30 * row + target] > 0.5)))).toBeGreaterThan(0.9);
  });

  test("a weekday carries over to later dates, and seconds stay apart", async () => {
    const dates = (times: number[]): Column => ({
      name: "t",
      kind: "date",
      values: Float64Array.from(times),
    });
    const days = Array.from({ length: 70 }, (_, day) => Date.UTC(2024, 0, 1 + day));
    const weekly = await fitWith(
      labelled(
        days.map((_, day) => +(day % 7 === 2)),
        dates(days),
      ),
      BARE,
    );
    const later = weekly.predict(tableOf(dates([Date.UTC(2025, 0, 1), Date.UTC(2025, 0, 2)])));
    expect(later.map(Math.round).map(Math.abs)).toEqual([1, 0]);
    expect((await fitWith(labelled([0, 2], dates([days[0], days[0] + 1000])), BARE)).predict()).toEqual([
      0, 2,
    ]);
  });

  test.each([1e-120, 1e120])("values of size %d fit as any others", async (unit) => {
    const train = labelled(
      [0, 0, 2, 2].map((y) => y * unit),
      numbers([-2, -1, 1, 2].map((x) => x * unit)),
    );
    expect((await fitWith(train, BARE)).predict().map((y) => y / unit)).toEqual([0, 0, 2, 2]);
  });

  test.each(Object.entries(ENGINES))(
    "on the %s kernel, constant columns give the mean",
    async (_, engine) => {
      const train = labelled([1, 2, 6], numbers([5, 5, 5]));
      const { predict } = await fitWith(train, { rounds: 2, patience: 0, rowShare: 1 }, { engine });
      expect(predict()[0]).toBeCloseTo(3, 6);
    },
  );
});

describe("a damaged model", async () => {
  const train = untidy(200, 0, 1);
  const { fitted } = await fitWith(train, { rounds: 3, patience: 0, growth: "leafwise", leaves: 6 });
  const open = (changed: Partial<Stored>) =>
    trees().restore({ ...fitted, ...changed }, { engine: ENGINES.plain });
  const withTensor = (name: string, data: Float32Array | Float64Array | Int32Array) => ({
    tensors: { ...fitted.tensors, [name]: { shape: [data.length], data } },
  });
  const [forks, values] = ["forks", "values"].map((name) => fitted.tensors[`forest/${name}`].data);

  test.each([
    ["a fork of a leaf that is not yet there", withTensor("forest/forks", forks.with(0, forks[0] | 1))],
    ["a column that does not exist", withTensor("forest/forks", forks.with(0, 99 << 13))],
    ["a threshold that is no number", withTensor("forest/forks", forks.with(0, 0).with(1, -1))],
    ["too few leaves", withTensor("forest/values", values.slice(1))],
    ["a leaf that is no number", withTensor("forest/values", values.with(0, NaN))],
    ["forks of another type", withTensor("forest/forks", Float32Array.from(forks))],
    ["a negative size", withTensor("forest/sizes", Int32Array.of(-1, 11, 5))],
    ["outputs that do not fit the classes", { state: { ...(fitted.state as object), classes: 3 } }],
    ["no state", { state: null }],
    ["no tensors", { tensors: {} }],
  ])("with %s is refused", (_, changed) => {
    expect(() => open(changed)).toThrow(/damaged/);
  });

  test("with any one bit of a fork changed is refused, or gives finite numbers", () => {
    const outcomes = { refused: 0, opened: 0 };
    const { table } = untidy(20, 0, 2);
    for (let bit = 0; bit < 32 * forks.length; bit++) {
      const changed = withTensor("forest/forks", forks.with(bit >> 5, forks[bit >> 5] ^ (1 << (bit & 31))));
      let finite = true;
      try {
        finite = open(changed).estimate(table, { spread: false }).values.every(Number.isFinite);
        outcomes.opened++;
      } catch (error) {
        expect(error).toMatchObject({ code: "damaged_model" });
        outcomes.refused++;
      }
      expect(finite).toBe(true);
    }
    expect(Math.min(outcomes.refused, outcomes.opened)).toBeGreaterThan(200);
  });
});
