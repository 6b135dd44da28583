import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { usePeers } from "../../engine-tfjs/src/fixtures/peers.js";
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
