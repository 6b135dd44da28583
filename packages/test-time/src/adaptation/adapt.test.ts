import { createGenerator } from "@quantab/core";
import { beforeAll, describe, expect, test } from "vitest";
import { Baseline } from "../baseline.js";
import { engine, fitTiny, sample, stopAfter, tinyHost } from "../fixtures/fits.js";
import { tabicl } from "../index.js";
import { errorOf } from "../scores.js";
import { adapt } from "./adapt.js";
import { drawEpisode, episodeRows, stepsInEpoch } from "./episodes.js";
import { rateFactor } from "./loop.js";

/** The tiny models were pretrained on smooth functions that bend once or twice. */
const ripple = ([a]: number[]) => Math.sin(5 * a);
const [train, validation, unseen] = ["train", "validation", "test"].map((seed) =>
  sample(seed, 150, 2, ripple),
);

test("the rate warms up over a tenth of the steps, and falls by half a cosine", () => {
  // 30 steps: 3 to warm up, and 27 in the cosine, of which 9 are a third.
  const factors = [0, 1, 2, 3, 12, 21].map((step) => rateFactor(step, 30));
  expect(factors).toEqual([1 / 3, 2 / 3, 1, 1, 0.75, 0.25].map((value) => expect.closeTo(value, 12)));
});

test("an epoch has one step on a small table, and ten at most", () => {
  expect([500, 26_000, 1e6].map((rows) => stepsInEpoch(rows, Math.min(rows, 10_000)))).toEqual([1, 3, 10]);
});

test("an episode asks for a fifth of its rows, and its context has every class that is asked for", () => {
  const source = sample("classes", 101, 1, ([a]) => Number(a > 0));
  source.targets.set([2, 2, 3]);
  const host = tinyHost(4);
  for (let seed = 0; seed < 20; seed++) {
    const { context, held } = drawEpisode(host, source, 101, createGenerator(seed));
    // The lone row of class 3 is left out.
    expect([context.table.rows, held.table.rows]).toEqual([80, 20]);
    expect(new Set(context.targets)).toEqual(new Set([0, 1, 2]));
  }
});

test("memory shortens an episode, and a job that cannot fit is refused with the estimate", () => {
  const [host, source] = [tinyHost(), sample("long", 3000, 4, ripple)];
  const within = (memoryLimitMb: number) => episodeRows({ ...host, memoryLimitMb }, source, "diagscale");
  expect(within(8000)).toBe(3000);
  expect(within(400)).toBeLessThan(1500);
  expect(() => within(100)).toThrow(/needs about \d+ MB, and the limit is 100 MB/);
});

describe("on a task unlike those of pretraining", () => {
  let plain: Awaited<ReturnType<typeof fitTiny>>;
  let diagscale: typeof plain;
  beforeAll(async () => {
    plain = await fitTiny({}, train, { validation });
    diagscale = await fitTiny({ adapt: "diagscale" }, train, { validation });
  });

  test.each([
    ["diagscale", 0],
    ["softscale", 1e-2],
    ["ia3", 3e-2],
    ["lora", 3e-3],
    ["full", 1e-3],
  ])("%s lowers the error of rows that it has not seen", async (adapt, adaptRate) => {
    const adapted =
      adapt === "diagscale"
        ? diagscale
        : await fitTiny({ adapt, adaptRate }, train, { validation, ...stopAfter(14) });
    const [before, after] = [plain, adapted].map(({ predict }) =>
      errorOf(0, predict(unseen.table), unseen.targets),
    );
    // On the tiny model DiagScale has only 216 numbers to move.
    expect(after).toBeLessThan((adapt === "diagscale" ? 0.98 : 0.9) * before);
    // What calibrates is what the restored model predicts, and it is marked as having chosen the epoch.
    expect(adapted.heldOut.estimate.values).toEqual(adapted.predict(validation.table));
    expect(adapted.heldOut.seen).toBe(true);
  });

  test("DiagScale lowers a classifier's log loss", async () => {
    const [train, validation, unseen] = ["train", "validation", "test"].map((seed) =>
      sample(seed, 150, 2, (x) => Number(ripple(x) > 0)),
    );
    const errors = [];
    for (const adapt of ["none", "diagscale"]) {
      const { predict } = await fitTiny({ adapt }, train, { validation, classes: 2 });
      errors.push(errorOf(2, predict(unseen.table), unseen.targets));
    }
    expect(errors[1]).toBeLessThan(0.9 * errors[0]);
  });

  test("a target of tiny scale adapts as well", async () => {
    const [small, held] = [train, validation].map((rows) => ({
      ...rows,
      targets: rows.targets.map((y) => y * 1e-9),
    }));
    expect(
      (await fitTiny({ adapt: "diagscale" }, small, { validation: held, ...stopAfter(5) })).said,
    ).toMatch(/lowered/);
  });

  test.each(["diagscale", "full"])(
    "%s leaves the pretrained weights bit for bit as they were",
    async (kind) => {
      const host = { ...tinyHost(), ...stopAfter(5) };
      const read = () =>
        Promise.all([...host.shapes.keys()].map((name) => engine.download(host.runner.weight(name))));
      const before = await read();
      const recipe = { ...tabicl({ adapt: kind, adaptRate: 1e-3, views: 2 }).options };
      const { adopted } = await adapt(host, recipe, new Baseline(host, { context: train, held: validation }));
      expect(adopted).toBeDefined();
      expect(await read()).toEqual(before);
    },
  );

  test("the file holds the adapter and no weight, and a damaged adapter is refused", async () => {
    const { state, tensors, estimator } = diagscale;
    const added = Object.keys(tensors).filter((name) => !(name in plain.tensors));
    expect(added).not.toHaveLength(0);
    for (const name of added) expect(name).toMatch(/^adapter\/.*\.queries$/);

    const { [added[0]]: _, ...rest } = tensors;
    expect(() => estimator.restore({ state, tensors: rest }, { engine })).toThrow(/adapter is damaged/);
  });
});

test.each([
  ["the held-out rows follow another rule", 0, sample("other", 150, 2, (x) => -ripple(x))],
  ["the rate makes it diverge", 1e30, validation],
])("adaptation falls back to the pretrained weights when %s", async (_, adaptRate, held) => {
  const plain = await fitTiny({}, train, { validation: held });
  const fallen = await fitTiny({ adapt: "diagscale", adaptRate }, train, { validation: held });
  expect(fallen.said).toMatch(/did not beat the pretrained weights/);
  expect(fallen.warnings).toEqual([]);
  expect(Object.keys(fallen.tensors)).toEqual(Object.keys(plain.tensors));
  const expected = [...plain.predict(unseen.table)].map((value) => expect.closeTo(value, 10));
  expect([...fallen.predict(unseen.table)]).toEqual(expected);
});
