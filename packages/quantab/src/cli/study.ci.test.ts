import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { readStudy } from "@quantab/study/store";
import { afterAll, expect, test, vi } from "vitest";
import { freePort, killStarted, startRedis } from "../../../study/src/fixtures/spawn.js";
import { newFolder, removeFolders, timeless } from "../../../study/src/fixtures/toy.js";
import { MASS } from "../fixtures/penguins.js";
import { startQuantab } from "../fixtures/process.js";

afterAll(() => {
  killStarted();
  removeFolders();
});

const PENGUINS = fileURLToPath(
  new URL("../../../../node_modules/vega-datasets/data/penguins.json", import.meta.url),
);
const SMALL = { backbone: { name: "mlp", width: 16 }, training: { epochs: 5 } };

function written(name: string, text: string): string {
  const path = join(newFolder(), name);
  writeFileSync(path, text);
  return path;
}

async function quantab(...args: string[]) {
  const command = startQuantab(args);
  return { code: await command.ended, output: command.output };
}

test("a search that is killed resumes, and writes the model of an unbroken one", async () => {
  const config = written("config.json", JSON.stringify(SMALL));
  const [whole, broken] = [newFolder(), newFolder()];
  const args = (study: string) => [
    ...["tune", PENGUINS, "--target", MASS, "--config", config, "--trials", "14", "--threads", "1"],
    ...["--study", study, "--out", join(study, "model.quantab")],
  ];
  const doomed = startQuantab(args(broken));
  await vi.waitFor(() => expect(readStudy(broken).trials.length).toBeGreaterThan(2), {
    timeout: 60_000,
    interval: 5,
  });
  expect(await doomed.kill()).toBeNull();
  const before = readStudy(broken).trials;
  expect(existsSync(join(broken, "model.quantab"))).toBe(false);

  for (const { code, output } of await Promise.all([quantab(...args(broken)), quantab(...args(whole))])) {
    expect([code, output]).toEqual([0, expect.stringContaining("The best of 14 trials")]);
  }
  // A trial that was run again would have another time.
  expect(readStudy(broken).trials.slice(0, before.length)).toEqual(before);
  expect(timeless(broken)).toEqual(timeless(whole));
  const [resumed, unbroken] = [broken, whole].map((study) => readFileSync(join(study, "model.quantab")));
  expect(resumed.equals(unbroken)).toBe(true);
  expect(await quantab(...args(broken), "--seed", "1")).toEqual({
    code: 2,
    output: expect.stringContaining("seed was 0 and is now 1"),
  });
});

test("a worker trains an outside plugin to the local results, and a failing one is reported", async () => {
  const core = new URL("../../../core/dist/index.js", import.meta.url);
  const plugin = written(
    "plugin.mjs",
    `import { defineObjective } from "${core}";
     const define = (name, loss) => defineObjective({
       name, description: name, create: () => ({ outputs: 1, loss, predict: ({ output }) => output.at(-1, 0) }) });
     export const absolute = define("absolute", ({ output, target }) => output.at(-1, 0).sub(target).abs());
     export const broken = define("broken", () => { throw new Error("This loss is broken."); });`,
  );
  const methods = [{ objective: "absolute" }, { objective: "broken", trials: 0 }];
  const datasets = [{ name: "file", path: PENGUINS, target: MASS }];
  const plan = written(
    "plan.json",
    JSON.stringify({ datasets, methods, base: SMALL, trials: 2, seeds: 2, ensembleSize: 2 }),
  );
  const [local, queued, port] = [newFolder(), newFolder(), await freePort()];
  await startRedis(port, "open-sesame");
  const withQueue = (...args: string[]) =>
    startQuantab([...args, "--queue", `redis://127.0.0.1:${port}`], {
      QUANTAB_QUEUE_PASSWORD: "open-sesame",
    });

  const coordinator = withQueue("bench", plan, "--study", queued, "--plugin", plugin);
  const unfit = withQueue("worker");
  expect([await unfit.ended, unfit.output]).toEqual([2, expect.stringContaining("There is no objective")]);
  const worker = withQueue("worker", "--plugin", plugin);
  expect(await quantab("bench", plan, "--study", local, "--plugin", plugin)).toEqual({
    code: 1,
    output: expect.stringContaining(
      '"mlp/broken" failed on "penguins", split 0, seed 1. This loss is broken.',
    ),
  });
  expect([await coordinator.ended, await worker.kill("SIGTERM")]).toEqual([1, 0]);
  expect(timeless(queued)).toEqual(timeless(local));
  expect(worker.output).toMatch(/"penguins": complete in .* \(mlp, absolute, seed 1\)/);
  expect(coordinator.output + worker.output).not.toContain("sesame");

  expect((await quantab("export", queued)).output).toMatch(
    /^dataset,.*,test_rmse,.*\n(penguins,0,mlp\/absolute,.*\n){2}$/,
  );
  expect((await quantab("export", queued, "--out", `${local}/all.json`)).output).toContain("Add --json");
  const counted = await quantab("bench", plan, "--study", queued, "--plugin", plugin, "--dry-run");
  expect(counted.output).toMatch(/runs in all +6\nruns left +2\n$/);
});
