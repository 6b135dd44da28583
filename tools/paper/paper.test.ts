import { adaqrObjectives } from "@quantab/adaqr";
import { backbones } from "@quantab/backbones";
import { findPlugin, resolveOptions } from "@quantab/core";
import { objectives } from "@quantab/objectives";
import { optimizers } from "@quantab/optimizers";
import { TRAINING_OPTIONS } from "@quantab/training";
import { expect, test } from "vitest";
import { cheapestOf, costOf, type Entry, keyOf } from "./entries.js";
import { tabulate } from "./table.js";
import tuned from "./tuned.json" with { type: "json" };

const entries = tuned as Entry[];

test("every tuned configuration is accepted as it stands", () => {
  const plugins = [...backbones, ...objectives, ...adaqrObjectives, ...optimizers];
  expect(entries).toHaveLength(66);
  for (const { config } of entries) {
    for (const kind of ["backbone", "objective", "optimizer"] as const) {
      const { name, ...options } = config[kind];
      expect(findPlugin(plugins, kind, name).create(options).options).toMatchObject(options);
    }
    expect(resolveOptions("training", TRAINING_OPTIONS, config.training)).toMatchObject(config.training);
  }
});

test("entries have keys of their own", () => {
  expect(new Set(entries.map(keyOf)).size).toBe(entries.length);
});

test("the cheapest entries cover every objective and backbone, with the narrowest network first", () => {
  const cheapest = cheapestOf(entries.toSorted((a, b) => costOf(a, 1000) - costOf(b, 1000)));
  const count = (kind: "objective" | "backbone") =>
    new Set(cheapest.map(({ config }) => config[kind].name)).size;
  expect([count("objective"), count("backbone")]).toEqual([21, 4]);
  expect(cheapest.length).toBeLessThanOrEqual(21 + 4);
  expect(cheapest[0].config.backbone.width).toBe(64);
});

test("the table averages seeds, floors the deviation, marks a miss, and leaves out what has not run", () => {
  const [first, second, third] = entries.map((entry) => ({ ...entry, rmseMean: 10, rmseStd: 0.05 }));
  const run = (entry: Entry, seed: number, rmse: number) => ({ key: keyOf(entry), seed, rmse, seconds: 1 });
  const runs = [run(first, 0, 10.1), run(first, 1, 10.3), run(second, 0, 9.6)];
  // By hand, in units of 1% of 10: the mean 10.2 is 2 above, and 9.6 is 4 below.
  const { markdown, ...counts } = tabulate([first, second, third], runs, 0.01);
  expect(markdown).toContain("| mse | 10 ± 0.05 | 10.20 | 2 | +2.0 |");
  expect(markdown).toContain("| mae | 10 ± 0.05 | 9.600 | 1 | **−4.0** |");
  expect(counts).toEqual({ compared: 2, misses: 1 });
  expect(tabulate([first], runs, 0).misses).toBe(1);
});
