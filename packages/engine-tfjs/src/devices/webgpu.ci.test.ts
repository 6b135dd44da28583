import { input } from "@quantab/tensor/internal";
import { describe, expect, test } from "vitest";
import { testBackend } from "../fixtures/backend-tests.js";
import { usePeers } from "../fixtures/peers.js";
import { createTfjsEngine } from "../index.js";

usePeers();
const engine = await createTfjsEngine("tfjs-webgpu");

describe("tfjs-webgpu", () => testBackend(engine));

test("a tensor beyond the device's limits fails the run, and gives no numbers", async () => {
  // 8 GB, less one element: more than any adapter binds to one shader.
  const program = engine.compile({
    outputs: [
      input("x", [])
        .broadcast([2 ** 31 - 1])
        .slice(0, 0, 1),
    ],
  });
  await expect(program.run({ inputs: { x: Float32Array.of(1) } })).rejects.toThrow("WebGPU failed");
});
