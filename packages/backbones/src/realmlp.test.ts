import { deviation, mean } from "@quantab/core";
import { evaluateFlat } from "@quantab/tensor";
import { expect, test } from "vitest";
import { expectToMatch, forward, initialise, inputsOf, randomInputs, weightsOf } from "./fixtures/harness.js";
import fixture from "./fixtures/realmlp.json" with { type: "json" };
import { realmlp } from "./realmlp.js";

test("matches pytabkit, forward and backward", () => expectToMatch(realmlp(fixture.options), fixture));

test("gives each parameter pytabkit's rate factor and decay", async () => {
  const parameters = await initialise(realmlp(fixture.options), inputsOf(fixture.train));
  const groups = { embedding: 0.1, scale: 6, firstLayer: 0.7 };
  for (const [name, { lr, wd }] of Object.entries(fixture.factors)) {
    const { rateFactor = 1, group, role, factorScalesDecay } = parameters[name];
    expect(rateFactor * (group ? groups[group] : 1), name).toBeCloseTo(lr, 10);
    expect(role !== "bias" && factorScalesDecay, name).toBe(wd === 1);
  }
});

test.each(fixture.schedule)("has pytabkit's schedules at $progress", ({ progress, factors }) => {
  const expected = Object.entries(factors).map(([name, value]) => [name, expect.closeTo(value, 6)]);
  expect(realmlp().schedule?.(progress)).toEqual(Object.fromEntries(expected));
});

test("starts with outputs that have deviation 1 and cross zero among the training rows", async () => {
  const [backbone, inputs] = [realmlp({ width: 8, members: 2 }), randomInputs(60, 3, [4])];
  const { output } = forward(backbone, weightsOf(await initialise(backbone, inputs, 100)), inputs);
  const flat = evaluateFlat(output.transpose());
  const units = Array.from({ length: 200 }, (_, unit) => flat.slice(60 * unit, 60 * (unit + 1)));
  for (const values of units) {
    expect(deviation(values)).toBeCloseTo(1, 4);
    expect(Math.min(...values) * Math.max(...values)).toBeLessThan(0);
  }
  // Five shares that are uniform over all mixtures have E[Σ share²] = 1/3, which is the variance of a mixture.
  expect(deviation(units.map(mean)) ** 2).toBeCloseTo(1 / 3, 0.7);
});
