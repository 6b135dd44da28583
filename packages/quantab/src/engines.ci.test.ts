import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { usePeers } from "../../engine-tfjs/src/fixtures/peers.js";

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
    default: "tfjs-wasm",
    engines: [{ works: false }, { works: true }, emulated, emulated, { works: true }],
  });
});
