import { createGenerator, mean } from "@quantab/core";
import { describe, expect, test } from "vitest";
import { compareWithOptuna } from "./fixtures/functions.js";
import optuna from "./fixtures/optuna.json";
import { type Axis, parzen } from "./parzen.js";
import { propose, type Space, valuesOf } from "./tpe.js";

const UNIT: Axis = { kind: "range", low: 0, high: 1, step: 0 };
const AXES: Record<string, Axis> = {
  few: UNIT,
  many: UNIT,
  stepped: { kind: "range", low: 64, high: 256, step: 16 },
  choice: { kind: "choice", count: 3 },
};

describe("a Parzen mixture", () => {
  test.each(Object.entries(optuna.densities))("has Optuna's density: %s", (name, expected) => {
    const mixture = parzen(AXES[name], expected.observations);
    expected.points.forEach((x, i) => {
      expect(Math.log(mixture.density(x))).toBeCloseTo(expected.logDensities[i], 6);
    });
  });

  test.each(["stepped", "choice"] as const)("draws as often as its mass says: %s", (name) => {
    const { observations, points } = optuna.densities[name];
    const [mixture, generator] = [parzen(AXES[name], observations), createGenerator(0)];
    const draws = Array.from({ length: 20_000 }, () => mixture.draw(generator));
    for (const x of points) {
      expect(Math.abs(mean(draws.map((draw) => Number(draw === x))) - mixture.density(x))).toBeLessThan(0.01);
    }
  });
});

describe("TPE", () => {
  test.each(Object.keys(optuna.best))(
    "is as good as Optuna's over 30 seeds, and beats random search: %s",
    (name) => {
      const { againstOptuna, againstRandom } = compareWithOptuna(name);
      // The share of pairs of seeds that ours wins. Between equals it is 0.5 ± 0.075 (Mann and Whitney).
      expect(againstOptuna).toBeGreaterThan(0.5 - 2 * 0.075);
      expect(againstRandom).toBeGreaterThan(0.5 + 3 * 0.075);
    },
  );

  const space: Space = {
    grid: { kind: "uniform", low: 0.1, high: 0.35, step: 0.1 },
    beta: { kind: "log", low: 0.005, high: 0.05, complement: true },
    size: { kind: "log", low: 4, high: 7, floor: true },
    point: { kind: "uniform", low: 3, high: 3 },
    first: { kind: "choice", values: [[1], [2]], when: { flag: "large", otherwise: null } },
    second: { kind: "uniform", low: 1, high: 2, when: { flag: "large", otherwise: 0 } },
  };

  test("keeps to steps, complements, floors and shared flags, even when every trial diverges", () => {
    const history = [];
    for (let number = 0; number < 60; number++) {
      history.push({ draws: propose(space, number < 30 ? [] : history, { seed: 1, number }), score: null });
    }
    const all = history.map(({ draws }) => valuesOf(space, draws));
    const seen = (name: string) =>
      [...new Set(all.map((values) => JSON.stringify(values[name])))].sort().join(" ");
    expect(["grid", "size", "point", "first"].map(seen)).toEqual([
      "0.1 0.2 0.3",
      "4 5 6",
      "3",
      "[1] [2] null",
    ]);
    for (const { beta, first, second } of all) {
      expect(Number(beta) >= 0.95 && Number(beta) <= 0.995).toBe(true);
      expect(first === null).toBe(second === 0);
    }
  });

  test("steers away from where trials diverged", () => {
    const history = Array.from({ length: 20 }, (_, i) => ({
      draws: { x: i / 20 },
      score: i < 10 ? null : 1 + (i % 3),
    }));
    const unit: Space = { x: { kind: "uniform", low: 0, high: 1 } };
    for (let seed = 0; seed < 10; seed++)
      expect(propose(unit, history, { seed, number: 20 }).x).toBeGreaterThan(0.5);
  });
});
