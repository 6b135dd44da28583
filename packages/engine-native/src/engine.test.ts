import { input, referenceEngine, variable } from "@quantab/tensor/internal";
import { afterEach, expect, test, vi } from "vitest";
import { targetName } from "./addon.js";
import { checkWorkers } from "./fixtures/workers.js";
import { createNativeEngine } from "./index.js";

const engine = createNativeEngine({ threads: 2 });
const count = variable("count", []);
const counting = { updates: { count: count.add(1) } };
const zero = () => engine.upload({ shape: [], data: Float32Array.of(0) });
/** Hours of steps. */
const ENDLESS = 2 ** 38;

afterEach(() => vi.unstubAllEnvs());

test("wrong options are refused with the choices", () => {
  expect(() => createNativeEngine({ threads: 0 })).toThrow(/from 1 to 1024, not 0/);
  expect(() => createNativeEngine({ threads: 1.5 })).toThrow(/whole number/);
  expect(() => createNativeEngine({ instructionSet: "mmx" })).toThrow(/"mmx".*baseline/);
  expect(() => engine.upload({ shape: [2], data: Float32Array.of(1) })).toThrow(/do not fill/);
});

test("the environment chooses the instruction set, unless an option does", () => {
  vi.stubEnv("QUANTAB_INSTRUCTION_SET", "baseline");
  expect(createNativeEngine().instructionSet).toBe("baseline");
  const [instructionSet] = engine.instructionSets;
  expect(createNativeEngine({ instructionSet }).instructionSet).toBe(instructionSet);
});

test("a missing add-on says how to get one", () => {
  vi.stubEnv("QUANTAB_NATIVE_ADDON", "/nowhere/quantab.node");
  expect(() => createNativeEngine()).toThrow(/cannot be loaded.*Install GCC or Clang/);
});

test.each([
  ["/lib/ld-musl-x86_64.so.1", true],
  ["/usr/lib/x86_64-linux-musl/libc.so", true],
  ["/usr/lib/x86_64-linux-gnu/libc.so.6", false],
  ["/home/musl/lib64/libc-2.28.so", false],
])("a process that has loaded %s wants the add-on for musl: %s", (file, musl) => {
  expect(targetName(`7f00-7f10 r-xp 00000000 fe:00 17  ${file}\n`).endsWith("-musl")).toBe(musl);
});

test("a long run leaves the event loop and the other thread free, and guards its variables", async () => {
  const [program, controller, busy, idle] = [engine.compile(counting), new AbortController(), zero(), zero()];
  const long = program.run({ variables: { count: busy }, steps: ENDLESS, signal: controller.signal });
  await program.run({ variables: { count: idle }, steps: 3 });
  expect((await engine.download(idle)).data[0]).toBe(3);
  await expect(engine.download(busy)).rejects.toThrow(/in use by a run/);
  await expect(program.run({ variables: { count: busy } })).rejects.toThrow(/"count" is in use/);

  // The run keeps what it needs.
  program.dispose();
  engine.release(busy);
  controller.abort(new Error("enough"));
  await expect(long).rejects.toThrow("enough");
});

test("what is released, foreign or bound twice is refused", async () => {
  const [program, gone, twice] = [engine.compile(counting), zero(), zero()];
  engine.release(gone);
  engine.release(gone);
  await expect(program.run({ variables: { count: gone } })).rejects.toThrow(/already released/);
  const foreign = referenceEngine().upload({ shape: [], data: Float32Array.of(0) });
  await expect(program.run({ variables: { count: foreign } })).rejects.toThrow(/another engine/);
  const copying = engine.compile({ updates: { count: variable("other", []).neg() } });
  await expect(copying.run({ variables: { count: twice, other: twice } })).rejects.toThrow(/two variables/);
  program.dispose();
  await expect(program.run({ variables: { count: twice } })).rejects.toThrow(/already released/);
});

test("denormals are flushed inside a run, and JavaScript keeps its own", () => {
  const x = Float32Array.of(1e-20);
  const [[square]] = engine.compile({ outputs: [input("x", []).square()] }).runSync({ inputs: { x } });
  expect(square).toBe(0);
  expect(Math.fround(x[0] * x[0])).toBeGreaterThan(0);
});

test("more runs than threads all finish, with the bits that each has alone", async () => {
  const x = input("x", [96, 96]);
  const program = engine.compile({ outputs: [x.matmul(x).sin().sum(0)] });
  const runs = Array.from({ length: 12 }, (_, i) => ({
    inputs: { x: Float32Array.from({ length: 4 * 96 * 96 }, (_, j) => Math.sin(i + j)) },
    steps: 4,
  }));
  const alone = runs.map((run) => program.runSync({ ...run, threads: 1 }));
  expect(await Promise.all(runs.map((run) => program.run(run)))).toEqual(alone);
});

test("worker threads can run programs, and be terminated in the middle of one", checkWorkers);
