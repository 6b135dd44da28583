/** The foundation package checks its networks on the reference engine, since it may import no other. */
import { createNativeEngine } from "@quantab/engine-native";
import { createTfjsEngine } from "@quantab/engine-tfjs";
import { createWasmEngine } from "@quantab/engine-wasm";
import { describe, expect, test } from "vitest";
import { buildCache } from "../../packages/foundation/src/context/cache.js";
import {
  largestGap,
  networkOf,
  noiseInputs,
  noiseRunner,
  oracle,
} from "../../packages/foundation/src/fixtures/noise.js";
import { tabfmFamily, tabiclFamily, tabpfnFamily } from "../../packages/foundation/src/internal.js";

const jobs = [tabiclFamily, tabpfnFamily, tabfmFamily].flatMap((family) =>
  ["regression", "classification"].map((task) => ({ family, task })),
);

// A checkout without Emscripten has no wasm engine. CI has one, or its own tests fail.
const wasm = await createWasmEngine().catch(() => []);

describe.each([createNativeEngine(), await createTfjsEngine("tfjs-wasm"), wasm].flat())(
  "on $name",
  (engine) => {
    test.each(jobs)("$family.name for $task matches its official package", async ({ family, task }) => {
      const { config, cases } = oracle(family, task);
      const network = networkOf(family, task, config);
      const runner = noiseRunner(network, engine);
      for (const { columns, classes, outputs } of cases) {
        const { context, queries, labels } = noiseInputs(family, columns, classes);
        const cache = await runner.finishAsync(buildCache(runner, network, context, labels, classes));
        expect(largestGap(await runner.finishAsync(cache.answer(queries)), outputs)).toBeLessThan(1e-4);
      }
      runner.dispose();
    });
  },
);
