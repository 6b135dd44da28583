/**
 * Tries one engine on the hardware at hand: the engine suite, the step benchmark beside PyTorch, and a fit of the
 * paper's `diamonds` split. It is how to try a GPU, which no automated test has.
 *
 *     pnpm tool tools/gpu/check.ts ENGINE [DIAMONDS] [--python PYTHON] [--device cuda]
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { readTable } from "@quantab/datasets";
import { createTfjsEngine, type TfjsEngineName } from "@quantab/engine-tfjs";
import type { Engine } from "@quantab/tensor/internal";
import { fit } from "quantab";
import { engineChecks } from "../../packages/tensor/src/fixtures/suite.js";
import { CASES } from "../bench/cases.js";
import { type PyTorch, startPyTorch } from "../bench/pytorch.js";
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

async function timeSteps(engine: Engine, pytorch?: PyTorch): Promise<void> {
  for (const example of CASES.filter(({ name }) => /^(small|medium)-[a-z]+$/.test(name))) {
    const stepper = await prepareStep({ ...example, steps: 4 }, engine, 4096);
    await pytorch?.prepare(example, 4096);
    const [ours, theirs]: number[][] = [[], []];
    while (ours.length < 3) {
      ours.push(await stepper.time());
      if (pytorch) theirs.push(await pytorch.time(example.steps, 0));
    }
    stepper.dispose();
    const [own, peer] = [ours, theirs].map((times) => times.sort((a, b) => a - b)[1]?.toFixed(2));
    console.log(`${example.name}: ${own} ms a step${peer ? `, and PyTorch ${peer} ms` : ""}`);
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

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { python: { type: "string" }, device: { type: "string", default: "cuda" } },
});
const [name, diamonds] = positionals;
const engine = await createTfjsEngine(name as TfjsEngineName);
console.log(`${name}: ${engine.hardware}${engine.accelerated ? "" : " (no GPU)"}`);
await runSuite(engine);
const pytorch = flags.python === undefined ? undefined : startPyTorch(flags.python, 2, flags.device);
await timeSteps(engine, pytorch).finally(() => pytorch?.end());
if (diamonds) await fitDiamonds(engine, diamonds);
