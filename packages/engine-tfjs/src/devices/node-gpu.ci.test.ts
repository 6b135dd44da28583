import { describe } from "vitest";
import { testBackend } from "../fixtures/backend-tests.js";
import { usePeers } from "../fixtures/peers.js";
import { createTfjsEngine } from "../index.js";

usePeers();
describe("tfjs-node-gpu", async () => testBackend(await createTfjsEngine("tfjs-node-gpu")));
