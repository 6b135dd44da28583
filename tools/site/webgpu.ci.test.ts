import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadModel } from "@quantab/model";
import { build } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { PEERS } from "../../packages/engine-tfjs/src/fixtures/peers.js";
import { emptyFolder } from "../checks/fixtures/shell.js";
import { browse } from "./fixtures/browser.js";

test("a model that Chromium trains and runs on WebGPU predicts the same in Node", async () => {
  const folder = emptyFolder();
  writeFileSync(join(folder, "index.html"), '<script src="bundle.js"></script>');
  await build({
    stdin: { contents: 'export { fit } from "quantab/browser";', resolveDir: import.meta.dirname },
    outfile: join(folder, "bundle.js"),
    globalName: "quantab",
    conditions: ["quantab-source"],
    nodePaths: [PEERS],
    // The peers have a copy of their own, and a user's install has one.
    alias: { "@tensorflow/tfjs-core": "@tensorflow/tfjs-core" },
    absWorkingDir: import.meta.dirname,
    bundle: true,
  });
  const { browser, origin, close } = await browse(folder);
  onTestFinished(close);
  const page = await browser.newPage();
  await page.goto(origin);

  const rows = Array.from({ length: 64 }, (_, i) => ({
    x: Math.sin(i),
    kind: "abc"[i % 3],
    y: Math.sin(i) + (i % 3),
  }));
  const { engine, curve, predictions, bytes } = await page.evaluate(async (rows) => {
    const model = await quantab.fit(rows, {
      target: "y",
      engine: "tfjs-webgpu",
      backbone: { name: "mlp", layers: 1, width: 16 },
      objective: "mse",
      optimizer: { name: "adamw", lr: 0.03 },
      training: { epochs: 8 },
    });
    const { predictions } = await model.predictAsync(rows);
    return { engine: model.engine, curve: model.summary.curve, predictions, bytes: [...model.toBytes()] };
  }, rows);

  expect(engine).toBe("tfjs-webgpu");
  expect(curve.at(-1)).toBeLessThan(0.8 * curve[0]);
  expect(loadModel(Uint8Array.from(bytes)).predict(rows)).toEqual(
    predictions.map((value) => expect.closeTo(value, 4)),
  );
});
