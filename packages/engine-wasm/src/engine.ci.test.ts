/** It needs the module, and so Emscripten. */
import { execFileSync } from "node:child_process";
import { createNativeEngine } from "@quantab/engine-native";
import { type BoostingProblem, input, variable } from "@quantab/tensor/internal";
import { afterEach, describe, expect, test, vi } from "vitest";
import { checksOn, LARGE } from "../../engine-native/src/fixtures/checks.js";
import { STUMP } from "../../engine-native/src/fixtures/stump.js";
import { runCase } from "../../tensor/src/fixtures/harness.js";
import { stateChecks } from "../../tensor/src/fixtures/state.js";
import { createWasmEngine } from "./index.js";

const engine = await createWasmEngine({ threads: 2 });
const count = variable("count", []);
const counting = { outputs: [count], updates: { count: count.add(1) } };
const zero = (on = engine) => on.upload({ shape: [], data: Float32Array.of(0) });
const grow = async (problem: BoostingProblem) => engine.createBooster?.(problem).grow(1);
/** Hours of steps. */
const ENDLESS = 2 ** 38;

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
  vi.unstubAllGlobals();
});

describe("the suite of all engines, and that of the kernels", async () => {
  const engines = await Promise.all(
    [1, 2, 3].map((threads) => createWasmEngine({ threads, integers: false })),
  );
  for (const check of checksOn(engines)) test(check.name, check.run);
});

describe("where no worker can start", async () => {
  const refuse = vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
  const alone = await createWasmEngine({ threads: 4 });
  refuse.mockRestore();

  test("it has one thread, and says why", () => {
    expect([alone.threads, alone.hardware]).toEqual([1, expect.stringContaining("no workers")]);
  });
  for (const check of stateChecks(alone)) test(check.name, check.run);
});

test("in a worker of Firefox, it starts no other", async () => {
  const Worker = vi.fn();
  vi.spyOn(process, "getBuiltinModule").mockReturnValue(undefined);
  vi.stubGlobal("Worker", Worker).stubGlobal("navigator", { userAgent: "Gecko/20100101 Firefox/153.0" });
  expect([(await createWasmEngine({ threads: 2 })).threads, Worker.mock.calls]).toEqual([1, []]);
});

// NEON fuses a multiplication and an addition, which SSE2 and WebAssembly cannot.
test.runIf(process.arch === "x64").each(Object.entries(LARGE))(
  "%s has the bits of SSE2",
  async (_, example) => {
    const native = createNativeEngine({ instructionSet: "baseline" });
    expect(await runCase(engine, example)).toEqual(await runCase(native, example));
  },
);

test("a value that workers and blocking runs update by turns loses no update", async () => {
  const [program, variables, controller] = [
    engine.compile(counting),
    { count: zero() },
    new AbortController(),
  ];
  const spinning = engine.compile({ updates: counting.updates });
  const seen = [await program.run({ variables })];
  // This takes the worker that knows the value, so the next run goes to the other.
  const long = spinning.run({ variables: { count: zero() }, steps: ENDLESS, signal: controller.signal });
  seen.push(await program.run({ variables }), program.runSync({ variables }));
  controller.abort(new Error("enough"));
  await expect(long).rejects.toThrow("enough");
  const both = await Promise.all(
    [variables, { count: engine.clone(variables.count) }].map((own) => program.run({ variables: own })),
  );
  seen.push(...both, await program.run({ variables }), program.runSync({ variables }));
  expect(seen.map(([[value]]) => value)).toEqual([0, 1, 2, 3, 3, 4, 5]);
});

test("a run that waits for a worker keeps what is released, and can be cancelled", async () => {
  const single = await createWasmEngine({ threads: 1 });
  const [program, first, second] = [
    single.compile({ updates: counting.updates }),
    new AbortController(),
    new AbortController(),
  ];
  const [reading, held] = [single.compile({ outputs: [count.add(7)] }), zero(single)];
  const [long, cancelled] = [first, second].map(({ signal }) =>
    program.run({ variables: { count: zero(single) }, steps: ENDLESS, signal }),
  );
  const waiting = reading.run({ variables: { count: held } });
  single.release(held);
  reading.dispose();
  second.abort(new Error("second"));
  await expect(cancelled).rejects.toThrow("second");
  first.abort(new Error("first"));
  await expect(long).rejects.toThrow("first");
  expect(await waiting).toEqual([Float32Array.of(7)]);
  await expect(program.run({ variables: { count: held } })).rejects.toThrow(/already released/);
});

test("values and trees outlive a long pause, in which idle workers end", async () => {
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
  const [program, variables] = [engine.compile(counting), { count: zero() }];
  const [paused, whole] = [engine, createNativeEngine()].map((own) =>
    own.createBooster?.({ ...STUMP, lr: 0.5 }),
  );
  await Promise.all([program.run({ variables }), paused?.grow(1), whole?.grow(1)]);
  vi.advanceTimersByTime(10_000);
  expect(await program.run({ variables })).toEqual([Float32Array.of(1)]);
  expect(await paused?.grow(1)).toEqual(await whole?.grow(1));
  paused?.dispose();
});

test("a stump worked by hand is grown, and a bad problem is refused", async () => {
  await expect(grow({ ...STUMP, bins: [4, 2] })).rejects.toThrow(/refused to boost/);
  expect(await grow(STUMP)).toMatchObject({
    forks: Int32Array.of(0, 0, 2, 0),
    values: Float32Array.of(-1, 3),
  });
});

test("a run beyond a worker's memory fails by name, and the next one works", async () => {
  const [row, column] = [input("row", [1, 40_000]), input("column", [40_000, 1])];
  const inputs = { row: new Float32Array(40_000), column: new Float32Array(40_000) };
  await expect(engine.compile({ outputs: [column.matmul(row)] }).run({ inputs })).rejects.toThrow(
    /out of memory/,
  );
  expect(await engine.compile({ outputs: [row.matmul(column)] }).run({ inputs })).toEqual([
    Float32Array.of(0),
  ]);
});

test("a decaying average reaches zero, and does not stay among the denormal numbers", async () => {
  const variables = { count: engine.upload({ shape: [], data: Float32Array.of(1) }) };
  await engine.compile({ updates: { count: count.mul(0.9) } }).run({ variables, steps: 1200 });
  expect((await engine.download(variables.count)).data[0]).toBe(0);
});

test("a program waits for its runs, and then ends by itself", () => {
  const source = `
    import { input } from "@quantab/tensor/internal";
    import { createWasmEngine } from "@quantab/engine-wasm";
    const program = (await createWasmEngine()).compile({ outputs: [input("x", []).square()] });
    program.run({ inputs: { x: Float32Array.of(3) } }).then(([[y]]) => console.log(String(y)));`;
  const options = { cwd: import.meta.dirname, encoding: "utf8" } as const;
  expect(execFileSync(process.execPath, ["--input-type=module", "--eval", source], options)).toBe("9\n");
});
