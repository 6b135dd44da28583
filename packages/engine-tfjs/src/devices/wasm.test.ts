import { describe } from "vitest";
import { testBackend } from "../fixtures/backend-tests.js";
import { createTfjsEngine } from "../index.js";

console.info("Left out of the quick tests: the engines tfjs-node-gpu and tfjs-webgpu. `.ci/run` tests them.");

describe("tfjs-wasm", async () => testBackend(await createTfjsEngine("tfjs-wasm")));
