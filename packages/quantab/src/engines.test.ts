import { Command } from "commander";
import { afterEach, describe, expect, test, vi } from "vitest";
import { fit } from "./browser.js";
import { registerDoctor } from "./cli/doctor.js";
import { ENGINE_NAMES, resolveEngine } from "./engines.js";

// As in a checkout without Emscripten. engines.ci.test.ts has the module.
vi.mock("../../engine-wasm/prebuilds/embedded.js", () => ({ default: null }));

afterEach(() => {
  vi.unstubAllEnvs();
  vi.restoreAllMocks();
});

const loseAddon = () => vi.stubEnv("QUANTAB_NATIVE_ADDON", "./absent.node");

describe("resolveEngine", () => {
  test("takes the native engine, without a word", async () => {
    expect(await resolveEngine(undefined, 1)).toMatchObject({
      engine: { name: "native", threads: 1 },
      warnings: [],
    });
  });

  test("without the add-on and the module, takes TensorFlow.js with one warning that says how to get them", async () => {
    loseAddon();
    const { engine, warnings } = await resolveEngine(undefined);
    expect(engine.name).toBe("tfjs-wasm");
    expect(warnings).toEqual([
      {
        code: "slow_engine",
        message: expect.stringMatching(/was not built.*Install GCC.*wasm engine.*Install Emscripten/),
      },
    ]);
  });

  test("in a browser too, takes TensorFlow.js with a warning, unless the missing engine was named", async () => {
    const rows = Array.from({ length: 40 }, (_, x) => ({ x: Math.sin(x), y: Math.sin(x) + (x % 3) }));
    const options = { target: "y", backbone: "linear" };
    const { engine, warnings } = await fit(rows, options);
    expect([engine, warnings[0].message]).toEqual([
      "tfjs-wasm",
      expect.stringContaining("Install Emscripten"),
    ]);
    await expect(fit(rows, { ...options, engine: "wasm" })).rejects.toMatchObject({
      code: "engine_unavailable",
    });
  });

  test("refuses an engine that was named and is missing, or that does not exist", async () => {
    loseAddon();
    await expect(resolveEngine("native")).rejects.toMatchObject({
      code: "engine_unavailable",
      blame: "input",
    });
    await expect(resolveEngine("tfjs-node-gpu")).rejects.toThrow("npm install @tensorflow/tfjs-node-gpu");
    await expect(resolveEngine("cuda")).rejects.toMatchObject({ details: { choices: ENGINE_NAMES } });
  });

  test("does not take a wrong number of threads for a missing add-on", async () => {
    await expect(resolveEngine(undefined, 0)).rejects.toThrow("threads");
  });
});

describe("quantab doctor", () => {
  async function doctor(...flags) {
    const write = vi.spyOn(process.stdout, "write").mockReturnValue(true);
    const program = new Command();
    registerDoctor(program);
    await program.parseAsync(["doctor", ...flags], { from: "user" });
    return write.mock.calls.map(([text]) => text).join("");
  }

  test("gives the hardware of each engine that works, and a command for each that does not", async () => {
    expect(JSON.parse(await doctor("--json"))).toMatchObject({
      default: "native",
      engines: [
        {
          name: "native",
          works: true,
          hardware: expect.stringMatching(/^(avx512|avx2|baseline), \d+ thread/),
        },
        { name: "reference", works: true },
        { name: "tfjs-node-gpu", works: false, remedy: expect.stringContaining("npm install") },
        { name: "tfjs-webgpu", works: false, remedy: expect.stringContaining("npm install") },
        { name: "tfjs-wasm", works: true, hardware: expect.stringContaining("WebAssembly") },
        { name: "wasm", works: false, remedy: expect.stringContaining("Emscripten") },
      ],
    });
  });

  test("names the matrix unit, and refuses one that the processor lacks as a wrong call", async () => {
    vi.stubEnv("QUANTAB_MATRIX_UNIT", "stand-in");
    expect(await doctor()).toContain("bfloat16 on stand-in");
    vi.stubEnv("QUANTAB_MATRIX_UNIT", "abacus");
    await expect(doctor()).rejects.toMatchObject({
      code: "bad_option",
      message: expect.stringMatching(/"abacus".*QUANTAB_MATRIX_UNIT/),
    });
  });

  test("says why the native engine is missing, and what is used instead", async () => {
    loseAddon();
    expect(await doctor()).toMatch(/native +no +Its add-on .* was not built[\s\S]*uses tfjs-wasm\.\n$/);
  });
});
