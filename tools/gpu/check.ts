/**
 * Tries one engine on the hardware at hand: the engine suite, the step benchmark and, if given the folder of
 * the paper's `diamonds` split, a fit. It is how to try a GPU, which no automated test has.
 *
 *     pnpm tool tools/gpu/check.ts ENGINE [DIAMONDS]
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { readTable } from "@quantab/datasets";
import { createTfjsEngine, type TfjsEngineName } from "@quantab/engine-tfjs";
import type { Engine } from "@quantab/tensor/internal";
import { fit } from "quantab";
import { engineChecks } from "../../packages/tensor/src/fixtures/suite.js";
import { CASES } from "../bench/cases.js";
import { prepareStep } from "../bench/step.js";

async function runSuite(engine: Engine): Promise<void> {
  const checks = engineChecks(engine);
  let failed = 0;
  for (const { name, run } of checks) {
    await run().catch((error: Error) => {
      console.log(`  ${name}: ${error.message}`);
      failed++;
      process.exitCode = 1;
    });
  }
  console.log(`Suite: ${checks.length - failed} passed, ${failed} failed`);
}

async function timeSteps(engine: Engine): Promise<void> {
  for (const example of CASES.filter(({ name }) => /^(small|medium)-[a-z]+$/.test(name))) {
    const stepper = await prepareStep({ ...example, steps: 4 }, engine, 4096);
    const times: number[] = [];
    while (times.length < 3) times.push(await stepper.time());
    stepper.dispose();
    console.log(`${example.name}: ${times.sort((a, b) => a - b)[1].toFixed(1)} ms a step`);
  }
}

async function fitDiamonds(engine: Engine, folder: string): Promise<void> {
  const began = performance.now();
  const { target } = JSON.parse(readFileSync(join(folder, "info.json"), "utf8"));
  const model = await fit(join(folder, "train.csv"), {
    target,
    validation: join(folder, "val.csv"),
    preset: "fast",
    engine,
  });
  const seconds = (performance.now() - began) / 1000;
  const { scores } = await model.evaluate((await readTable(join(folder, "test.csv"))).table);
  console.log(`diamonds, preset fast: ${seconds.toFixed(1)} s, ${JSON.stringify(scores)}`);
}

const [name, diamonds] = process.argv.slice(2);
const engine = await createTfjsEngine(name as TfjsEngineName);
console.log(`${name}: ${engine.hardware}${engine.accelerated ? "" : " (no GPU)"}`);
await runSuite(engine);
await timeSteps(engine);
if (diamonds) await fitDiamonds(engine, diamonds);
