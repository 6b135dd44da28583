import { defineBackbone, defineObjective, UsageError } from "@quantab/core";
import { afterAll, expect, test } from "vitest";
import { runPlan } from "./bench.js";
import { line, newFolder, removeFolders, timeless, toyRequest, toyTrainer } from "./fixtures/toy.js";
import { tunable } from "./space.js";
import { runSearch, type SearchRequest } from "./tune.js";

afterAll(removeFolders);

const trainer = toyTrainer();
const dataset = await line().load();
const search = (folder: string, changes: Partial<SearchRequest> = {}) =>
  runSearch({
    ...{ folder, config: { objective: "shaky" }, trials: 14, seed: 0, concurrency: 1, parts: trainer.parts },
    ...{ data: { hash: "a", rows: 12 }, settings: { target: "y" } },
    run: (config, signal) => trainer.run({ config, seed: 0 }, dataset, signal),
    ...changes,
  });

test("a diverged trial is recorded as the worst, and the search goes on", async () => {
  const { trials, best, warnings } = await search(newFolder(), { concurrency: 3 });
  expect(trials).toHaveLength(14);
  const diverged = trials.filter(({ draws }) => Number(draws["objective.shift"]) > 0);
  expect(diverged.map(({ state, score }) => [state, score])).toContainEqual(["diverged", null]);
  expect(best?.score).toBe(Math.min(...trials.map(({ score }) => score ?? Infinity)));
  expect(warnings[0].message).toContain(`${diverged.length} of 14 trials diverged`);
});

test("a score that is not a number counts as divergence", async () => {
  const { trials, best } = await search(newFolder(), { trials: 1, run: async () => ({ score: Number.NaN }) });
  expect([trials[0].state, best]).toEqual(["diverged", undefined]);
});

test("a search that is given more trials ends as if it had had them from the start", async () => {
  const [whole, pieces] = [newFolder(), newFolder()];
  await search(whole);
  for (const trials of [4, 12, 14]) await search(pieces, { trials });
  expect(timeless(pieces)).toEqual(timeless(whole));
});

test("a trial that is cut short is not recorded", async () => {
  const stop = new AbortController();
  let runs = 0;
  const run = async () => {
    if (++runs === 3) stop.abort();
    return { score: 1 };
  };
  expect((await search(newFolder(), { run, signal: stop.signal })).trials).toHaveLength(2);
});

test("a mistake that fails every trial is thrown, and leaves the folder free for the mended call", async () => {
  const folder = newFolder();
  const mistake = new UsageError("No such column.", { code: "missing_column" });
  await expect(
    search(folder, { settings: { target: "z" }, run: () => Promise.reject(mistake) }),
  ).rejects.toBe(mistake);
  expect((await search(folder, { trials: 2 })).trials.map(({ state }) => state)).not.toContain("failed");
});

test("other data, other settings and another command are refused", async () => {
  const folder = newFolder();
  await search(folder, { trials: 2 });
  await expect(search(folder, { data: { hash: "b", rows: 12 } })).rejects.toThrow(/dataset .* has changed/);
  await expect(search(folder, { settings: { target: "z" } })).rejects.toThrow(
    'target was "y" and is now "z"',
  );
  await expect(runPlan(toyRequest(folder))).rejects.toThrow('belongs to "tune"');
  await expect(search(folder, { trials: 0 })).rejects.toThrow('"trials" must be a whole number');
  const fixed = { backbone: { name: "net", width: 16 }, objective: { name: "plain", shift: 0 } };
  await expect(search(folder, { config: fixed })).rejects.toThrow("nothing to tune");
});

test("a backbone's hints change its partners' spaces, and share its flags but not theirs", () => {
  const flagged = (value: number) =>
    ({ kind: "choice", values: [value], when: { flag: "on", otherwise: 0 } }) as const;
  const option = (value: number) =>
    ({ type: "number", default: 0, description: "", search: flagged(value) }) as const;
  const common = { description: "", create: () => ({}) as never };
  const hints = { objective: { hidden: { search: null } }, training: { epochs: { search: flagged(3) } } };
  const parts = () => ({
    backbone: defineBackbone({ ...common, name: "b", options: { size: option(1) }, hints })(),
    objective: defineObjective({ ...common, name: "o", options: { size: option(2), hidden: option(9) } })(),
    training: { epochs: { type: "integer", default: 0, description: "" } } as const,
  });
  const draws = { "backbone?on": true, "objective?on": false, "backbone.size": 1, "training.epochs": 3 };
  expect(tunable({}, { parts }).configure(draws)).toEqual({
    backbone: { name: "b", size: 1 },
    objective: { name: "o", size: 0 },
    training: { epochs: 3 },
  });
});
