/**
 * Loads full-size checkpoints that the official packages saved, and compares our outputs with theirs.
 *
 *     python tools/oracles/foundation.py --full FOLDER
 *     pnpm tool tools/foundation/full-size.ts FOLDER
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { createNativeEngine } from "@quantab/engine-native";
import { openCheckpoint } from "../../packages/foundation/src/checkpoint/file.js";
import { openNetwork, uploadWeights } from "../../packages/foundation/src/checkpoint/weights.js";
import { buildCache } from "../../packages/foundation/src/context/cache.js";
import { Runner } from "../../packages/foundation/src/context/runner.js";
import { largestGap, noiseInputs } from "../../packages/foundation/src/fixtures/noise.js";
import { tabiclFamily } from "../../packages/foundation/src/models/tabicl.js";
import { tabpfnFamily } from "../../packages/foundation/src/models/tabpfn.js";

const [folder] = process.argv.slice(2);
const engine = createNativeEngine();

for (const family of [tabiclFamily, tabpfnFamily]) {
  for (const task of ["regression", "classification"]) {
    const stem = join(folder, `${family.name}-${task}`);
    const { columns, classes, outputs } = JSON.parse(readFileSync(`${stem}.json`, "utf8"));
    const checkpoint = openCheckpoint(`${stem}.ckpt`);
    const { network, shapes } = openNetwork(family, checkpoint);
    const runner = new Runner(engine, uploadWeights(checkpoint, shapes, engine));
    const { context, queries, labels } = noiseInputs(family, columns, classes);
    const cache = runner.finish(buildCache(runner, network, context, labels, classes));
    const gap = largestGap(runner.finish(cache.answer(queries)), outputs);
    runner.dispose();
    console.log(`${family.title}, ${task}: ${shapes.size} weights, largest gap ${gap.toExponential(1)}`);
    if (!(gap < 1e-4)) process.exitCode = 1;
  }
}
