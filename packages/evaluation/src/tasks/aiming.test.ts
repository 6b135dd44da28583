import { readFileSync } from "node:fs";
import { createGenerator, KNOT_LEVELS, mean, normalQuantile } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { aimed } from "./aim.js";
import { aimAt } from "./aiming.js";
import { weightedAuc } from "./aiming-classes.js";
import { classification } from "./classification.js";
import { measuresFor } from "./measures.js";
import { recalibrated } from "./recalibrate.js";
import { regression } from "./regression.js";

const rowsOf = (targets) => ({
  table: { rows: targets.length, columns: [] },
  targets: Float64Array.from(targets),
});
const aiming = (metric, targets, classes?) =>
  aimAt(classes ? classification("y", classes) : regression("y"), metric, { train: rowsOf(targets) });
const calibrated = (task, values, targets, more = {}) =>
  task.calibrate(
    { estimate: { values }, targets },
    { train: rowsOf(targets), nonNegative: true, literal: true, ...more },
  );

// Written by tools/oracles/metrics.py.
const cases = JSON.parse(readFileSync(new URL("../fixtures/metrics.json", import.meta.url), "utf8"));

test.each([...cases.keys()])("each metric is scikit-learn's, with and without weights: case %d", (i) => {
  const { classes, expected } = cases[i];
  const [values, targets, weights] = ["values", "targets", "weights"].map((key) =>
    Float64Array.from(cases[i][key]),
  );
  const aim = classes?.length === 2 ? { factors: [1, 1], offsets: [0, 0], positive: 1 } : undefined;
  for (const [name, [plain, weighted]] of Object.entries<number[]>(expected)) {
    const { of } = measuresFor(classes ?? undefined)[name];
    const own = name === "f1" ? aim : undefined;
    expect(of(values, targets, undefined, own), name).toBeCloseTo(plain, 12);
    expect((name === "auc" ? weightedAuc : of)(values, targets, weights, own), name).toBeCloseTo(
      weighted,
      12,
    );
  }
});

test("an aim scales, shifts and floors each value", () => {
  const aim = { factors: [2, 0], offsets: [-1, 0.25], floor: 0 };
  expect([...aimed(Float64Array.of(3, 9, 0.25, 9), aim)]).toEqual([5, 0.25, 0, 0.25]);
});

describe("a blend that estimates the mean of a log-normal target", () => {
  const generator = createGenerator(0);
  const medians = new Float64Array(4000).map(() => Math.exp(generator.normal()));
  const targets = medians.map((median) => median * Math.exp(0.8 * generator.normal()));
  const means = medians.map((median) => median * Math.exp(0.32));

  // With σ² = 0.64, the median is e^(−σ²/2) of the mean, and the MAPE is lowest at e^(−3σ²/2) of it.
  test.each([
    ["mae", Math.exp(-0.32)],
    ["mape", Math.exp(-0.96)],
  ])("is scaled to where the %s is lowest", (metric, ratio) => {
    const { stored, errorRatio } = calibrated(aiming(metric, targets), means, targets);
    expect(stored.metric).toBe(metric);
    expect(Math.abs(mean(aimed(means, stored.aim)) / mean(means) / ratio - 1)).toBeLessThan(0.08);
    expect(errorRatio).toBeLessThan(0.98);
  });

  test("stays where it is if it is right already, or if the rows are a period ahead", () => {
    const still = { factors: [1], offsets: [0] };
    expect(calibrated(aiming("poisson", targets), means, targets).stored.aim).toMatchObject(still);
    expect(calibrated(aiming("mae", targets), medians, targets).stored.aim).toMatchObject(still);
    expect(calibrated(aiming("mae", targets), means, targets, { periods: [4000] }).stored.aim).toMatchObject(
      still,
    );
  });

  test("under mape, which puts it far off centre, has intervals that miss 5% on each side", () => {
    const task = aiming("mape", targets);
    const knots = Float64Array.from(
      [...medians].flatMap((median) =>
        KNOT_LEVELS.map((level) => median * Math.exp(0.8 * normalQuantile(level))),
      ),
    );
    const estimate = { values: means, knots };
    const { stored } = task.calibrate(
      { estimate, targets },
      { train: rowsOf(targets), nonNegative: true, literal: true },
    );
    const answers = task.answers(stored);
    const ends = answers.quantiles([0.05, 0.95]).of(answers.refine(estimate));
    expect(mean(targets.map((y, row) => Number(y < ends[row][0])))).toBeCloseTo(0.05, 2);
    expect(mean(targets.map((y, row) => Number(y > ends[row][1])))).toBeCloseTo(0.05, 2);
  });

  test("loses to the median under mae, and beats it under poisson", () => {
    const shares = (metric) => aiming(metric, targets).select([means, medians], targets, { generator });
    expect(shares("mae")[1]).toBeGreaterThan(0.75);
    expect(shares("poisson")[0]).toBeGreaterThan(0.75);
  });
});

test("the baseline is the metric's best constant", () => {
  // By hand. Under mape the weights are 1, 1/3, 1/7, 1/15 and 1/31, of which the first is over half.
  const targets = [1, 3, 7, 15, 31];
  const best = (metric) => aiming(metric, targets).baseline(rowsOf(targets))[0];
  expect(["mae", "mape", "poisson"].map(best)).toEqual([7, 1, 11.4]);
  expect(best("rmsle")).toBeCloseTo(7, 12);
});

describe("two classes, of which the first has a tenth of the rows", () => {
  const generator = createGenerator(1);
  const chances = new Float64Array(4000).map(() => 1 / (1 + Math.exp(3 - 1.5 * generator.normal())));
  const targets = chances.map((p) => Number(generator.uniform() > p));
  const both = (own) => Float64Array.from([...own].flatMap((p) => [p, 1 - p]));
  const task = (metric) => aiming(metric, targets, ["rare", "usual"]);

  test("f1 takes the rarer as positive, at a threshold that is as good as the best of a search", () => {
    const { aim } = calibrated(task("f1"), both(chances), targets).stored;
    const f1At = (threshold) => {
      const right = targets.filter((y, row) => y === 0 && chances[row] > threshold).length;
      return (
        (2 * right) / (targets.filter((y) => y === 0).length + chances.filter((p) => p > threshold).length)
      );
    };
    expect(aim).toMatchObject({ positive: 0, factors: [1, 0] });
    const best = Math.max(...Array.from({ length: 50 }, (_, i) => f1At(i / 50)));
    expect(f1At(aim.offsets[1])).toBeGreaterThan(best - 0.015);
    expect(f1At(aim.offsets[1])).toBeGreaterThan(f1At(0.5) + 0.1);
  });

  test("recalibration tunes that threshold again, for the same class", () => {
    const stale = { metric: "f1", aim: { factors: [1, 0], offsets: [0, 0.49], positive: 0 } } as const;
    const { aim } = recalibrated(task("f1"), stale, { estimate: { values: both(chances) }, targets });
    const fresh = calibrated(task("f1"), both(chances), targets).stored.aim;
    expect(aim).toEqual({ ...fresh, offsets: [0, expect.closeTo(fresh.offsets[1], 1)] });
  });

  const select = (metric, members) => {
    const own = task(metric);
    const reduced = members.map((member) => own.reduce(both(member), targets));
    return own.select(reduced, targets, { generator: createGenerator(0) });
  };

  test.each(["auc", "accuracy", "f1"])(
    "%s keeps the log loss's blend among members that differ by noise",
    (metric) => {
      const members = [0, 1, 2, 3].map(() => chances.map((p) => p ** Math.exp(0.1 * generator.normal())));
      expect(select(metric, members)).toEqual(select("log-loss", members));
    },
  );

  test("auc leaves it for a member that ranks clearly better, though its probabilities are poor", () => {
    const members = [
      chances.map((p) => p ** Math.exp(0.4 * generator.normal())),
      chances.map((p) => 0.6 + 0.4 * p),
    ];
    expect(select("auc", members)[1]).toBeGreaterThan(select("log-loss", members)[1] + 0.3);
  });
});

test.each([
  ["mape", [1, 0, 2], undefined, /"mape" is undefined where the target is zero, as "y" is in row 2\./],
  ["rmsle", [1, 2, -1], undefined, /negative, as "y" is in row 3/],
  ["poisson", [-1, 2, -1], undefined, /rows 1 and 3/],
  ["tweedie", [0, 0], undefined, /above zero/],
  ["f1", [1, 2], undefined, /does not suit regression.*"mae".*--task classification/],
  ["mae", [0, 1], ["a", "b"], /does not suit classification.*"brier"/],
  ["mse", [1, 2], undefined, /"mse".*rmse/],
  ["constructor", [1, 2], undefined, /"constructor"/],
])("%s is refused for the targets %j", (metric, targets, classes, message) => {
  expect(() => aiming(metric, targets, classes)).toThrow(message);
});
