import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { createNativeEngine } from "@quantab/engine-native";
import { expect, test } from "vitest";
import { usePeers } from "../../engine-tfjs/src/fixtures/peers.js";
import { fit as fitInBrowser } from "./browser.js";
import { fit } from "./index.js";

test("a GPU engine that is named and finds no GPU says so", async () => {
  usePeers();
  const rows = Array.from({ length: 20 }, (_, x) => ({ x: x % 7, y: x }));
  const options = { preset: "paper", backbone: { name: "mlp", width: 4 }, training: { epochs: 1 } } as const;
  const { hardware, warnings } = await fit(rows, { ...options, target: "y", engine: "tfjs-node-gpu" });
  expect([hardware, warnings[0].code]).toEqual([expect.stringContaining("on the processor"), "no_gpu"]);
});

test("doctor starts all the installed backends, passes over those with no GPU, and exits", async () => {
  usePeers();
  const executable = fileURLToPath(new URL("../bin/quantab.js", import.meta.url));
  const env = { ...process.env, QUANTAB_NATIVE_ADDON: "./absent.node" };
  const { stdout } = await promisify(execFile)("node", [executable, "doctor", "--json"], {
    env,
    timeout: 60_000,
  });
  const emulated = { works: true, hardware: expect.stringContaining("no GPU") };
  expect(JSON.parse(stdout)).toMatchObject({
    default: "wasm",
    engines: [{ works: false }, { works: true }, emulated, emulated, { works: true }, { works: true }],
  });
});

test.runIf(process.arch === "x64").each(["amount", "size"])(
  "on WebAssembly, the browser's fit of %s writes the model that SSE2 does, on any number of workers",
  async (target) => {
    const rows = Array.from({ length: 150 }, (_, i) => {
      const [x, z] = [Math.sin(i), Math.cos(7 * i)];
      return {
        x,
        z: i % 11 ? z : null,
        amount: 3 + x * z + Math.sin(i * i) / 4,
        size: "SML"[Math.floor(1.5 + x)],
      };
    });
    const options = { target, preset: "fast" } as const;
    const native = await fit(rows, {
      ...options,
      engine: createNativeEngine({ instructionSet: "baseline" }),
    });
    for (const threads of [1, 3]) {
      const model = await fitInBrowser(rows, { ...options, threads });
      expect(model.engine).toBe("wasm");
      expect(Buffer.compare(model.toBytes(), native.toBytes())).toBe(0);
    }
  },
);
