import { describe, expect, test } from "vitest";
import { createGenerator, defineObjective, deviation, mean, normalQuantile, specOf } from "./index.js";

describe("a plugin's options", () => {
  const plugin = defineObjective({
    name: "toy",
    description: "For this test.",
    options: { bins: { type: "integer", default: 4, min: 2, description: "How many." } },
    create: ({ bins }) => ({ outputs: bins, loss: ({ target }) => target, predict: ({ output }) => output }),
  });

  test("take their defaults, and rebuild the plugin from its spec", () => {
    expect(specOf(plugin())).toEqual({ name: "toy", bins: 4 });
    expect(plugin.definition.create({ bins: 7 }).outputs).toBe(7);
  });

  test.each([
    [{ bin: 3 }, 'There is no toy option "bin". Choose from "bins".'],
    [{ bins: 2.5 }, "must be a whole number, at least 2, not 2.5"],
    [{ bins: "3" }, 'not "3"'],
  ])("refuse %j by name", (options, message) => {
    expect(() => plugin(options)).toThrow(message);
  });
});

test("normal quantiles match tabulated values", () => {
  expect(normalQuantile(0.975)).toBeCloseTo(1.959963984540054, 12);
  expect(normalQuantile(1e-7)).toBeCloseTo(-5.199337582192817, 10);
});

describe("a generator", () => {
  test("forks by label, whatever has been drawn", () => {
    const used = createGenerator(3);
    used.normal();
    expect(used.fork("a").uniform()).toBe(createGenerator(3).fork("a").uniform());
    expect(used.fork("a").uniform()).not.toBe(used.fork("b").uniform());
  });

  test("draws standard normals, and whole permutations", () => {
    const generator = createGenerator(0);
    const draws = Array.from({ length: 40_000 }, generator.normal);
    expect([mean(draws), deviation(draws)]).toEqual([expect.closeTo(0, 1.5), expect.closeTo(1, 1.5)]);
    expect([...generator.permutation(50).sort()]).toEqual([...Array(50).keys()]);
  });
});
