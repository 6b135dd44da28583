import { execFileSync } from "node:child_process";
import { realpathSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { afterAll, expect, test } from "vitest";
import { countPlan, runPlan } from "./bench.js";
import { killStarted, startToy } from "./fixtures/spawn.js";
import { newFolder, PLAN, removeFolders, timeless, toyRequest } from "./fixtures/toy.js";

afterAll(() => {
  killStarted();
  removeFolders();
});

const LONG = { ...PLAN, trials: 30, seeds: 30 };
const RUNS = 2 * 2 * 60;
const stored = (folder: string) => countPlan(toyRequest(folder, { plan: LONG })).done;
const starts = (output: string) => output.match(/^start /gm)?.length ?? 0;

async function unbroken() {
  const folder = newFolder();
  await runPlan(toyRequest(folder, { plan: LONG }));
  return timeless(folder);
}

test("a study that is killed again and again repeats no finished run, and ends as an unbroken one", async () => {
  const folder = newFolder();
  // Runs take no time, so most of these kills land inside a write.
  for (const [round, runs] of [1, 9, 25, 14, 30, 21].entries()) {
    const before = round === 0 ? 0 : stored(folder);
    const study = startToy({ folder, plan: LONG, delayMs: 0 });
    await study.until((output) => starts(output) >= runs);
    await sleep(round);
    expect(await study.kill()).toBeNull();
    // Only the run in flight may be lost.
    expect([0, 1]).toContain(starts(study.output) - (stored(folder) - before));
  }
  const left = RUNS - stored(folder);
  expect((await runPlan(toyRequest(folder, { plan: LONG }))).ran).toBe(left);
  expect(timeless(folder)).toEqual(await unbroken());
});

test("a second process is refused while the first lives, and let in once that is killed", async () => {
  const folder = newFolder();
  const first = startToy({ folder, delayMs: 60_000 });
  await first.until(/^start /m);
  await expect(runPlan(toyRequest(folder))).rejects.toMatchObject({ code: "study_locked", blame: "input" });
  await first.kill();
  expect((await runPlan(toyRequest(folder))).ran).toBe(40);
});

test.runIf(process.platform === "linux")(
  "a full disk stops a study with every run stored that it started",
  async () => {
    const [folder, library] = [realpathSync(newFolder()), join(newFolder(), "small-disk.so")];
    const source = fileURLToPath(new URL("fixtures/small-disk.cc", import.meta.url));
    execFileSync("c++", ["-std=c++17", "-shared", "-fPIC", source, "-o", library, "-ldl"]);
    const disk = { LD_PRELOAD: library, SMALL_DISK: folder, SMALL_DISK_BYTES: String(2 ** 20 + 290_000) };
    const study = startToy({ folder, plan: LONG, delayMs: 3, concurrency: 4 }, disk);
    expect(await study.ended).toBe(1);
    expect(study.output).toMatch(/is full .* run the same command to resume/);
    expect(starts(study.output)).toBeGreaterThan(4);
    expect(starts(study.output)).toBeLessThan(RUNS);
    expect(stored(folder)).toBe(starts(study.output));
    await runPlan(toyRequest(folder, { plan: LONG }));
    expect(timeless(folder)).toEqual(await unbroken());
  },
);
