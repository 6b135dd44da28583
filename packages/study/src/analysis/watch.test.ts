import { tableFromRows } from "@quantab/core/rows";
import { afterEach, expect, test, vi } from "vitest";
import { judge } from "../job.js";
import { watchFit } from "./watch.js";

afterEach(() => vi.restoreAllMocks());

test("the run that fits the reference model is charged no more than one that finds it fitted", async () => {
  let now = 0;
  vi.spyOn(performance, "now").mockImplementation(() => now);
  const after = async (ms, value) => {
    now += ms;
    return value;
  };
  const rows = tableFromRows([1, 2, 3, 4].map((y) => ({ y })));
  const dataset = { name: "four", target: "y", train: rows, validation: rows, test: rows };
  const model = { noiseVariance: () => [1, 2, 3, 4] };
  const fits = {
    seed: 1,
    reference: () => after(60_000, model),
    async watched(onEpoch) {
      await onEpoch(() => after(500, new Float64Array(4)));
      return after(2000, model);
    },
  };
  const run = async () => {
    const { analysisSeconds } = await watchFit(dataset, { cohorts: [2] }, fits);
    return { score: 1, final: { test: {}, analysisSeconds } };
  };
  const { signal } = new AbortController();
  expect([(await judge(run, signal)).seconds, (await judge(run, signal)).seconds]).toEqual([2, 2]);
  expect(now).toBe(66_000);
});
