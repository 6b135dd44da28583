/** A real sentence encoder, from the Hugging Face hub. `.ci/setup-transformers.sh` installs what runs it. */
import { mkdtempSync, renameSync, rmSync } from "node:fs";
import Module from "node:module";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { textEmbedder } from "@quantab/embeddings";
import { afterAll, expect, test } from "vitest";
import { reviews } from "./fixtures/reviews.js";
import { fit, loadModel } from "./index.js";

const NAME = "Xenova/all-MiniLM-L6-v2";
const cache = mkdtempSync(join(tmpdir(), "quantab-"));
afterAll(() => rmSync(cache, { recursive: true }));
const installed = process.env.QUANTAB_CI_CACHE ?? join(homedir(), ".cache/quantab-ci");
Object.assign(process.env, { QUANTAB_CACHE: cache, NODE_PATH: join(installed, "transformers/node_modules") });
(Module as unknown as { _initPaths(): void })._initPaths();

test("embeddings carry over to words that training lacks, and serving downloads nothing unasked", async () => {
  const train = reviews(200, 0);
  const reworded = reviews(60, 1).map((row) => ({
    ...row,
    review: row.review.replace("superb", "excellent").replace("awful", "terrible"),
  }));
  const phases = new Set<string>();
  const options = { target: "score", backbone: "linear", preset: "fast", threads: 1 } as const;
  const model = await fit(train, {
    ...options,
    textModel: NAME,
    onProgress: ({ phase }) => phases.add(phase),
  });
  expect([...phases]).toEqual(expect.arrayContaining(["downloading onnx/model.onnx", "embedding text"]));
  const errorOf = async (own) => (await own.evaluate(reworded)).scores.rmse;
  expect(await errorOf(model)).toBeLessThan(await errorOf(await fit(train, options)));

  const { predictions } = await model.predictAsync(reworded);
  // By chance, 30 of the 60 would fall on the right side, with a deviation of 4.
  const right = reworded.filter(
    ({ review, size }, row) => predictions[row] > size === review.includes("excellent"),
  );
  expect(right.length).toBeGreaterThan(42);
  const bytes = model.toBytes();
  expect((await loadModel(bytes).predictAsync([reworded[5]])).predictions).toEqual([predictions[5]]);

  const moved = join(cache, "moved");
  renameSync(join(cache, "text-models", NAME), moved);
  await expect(loadModel(bytes).predictAsync(reworded)).rejects.toThrow(/not on this machine.*--text-model/);
  expect((await loadModel(bytes, { textModel: moved }).predictAsync(reworded)).predictions).toEqual(
    predictions,
  );

  const other = { name: "an/other", width: 384, probe: new Array(8).fill(0.5) };
  await expect(textEmbedder({ textModel: moved }).embed(other, ["a"])).rejects.toThrow(/gives other vectors/);
});
