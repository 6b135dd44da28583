import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { startServer } from "../../datasets/src/fixtures/server.js";
import { locate } from "./folder.js";
import { textEmbedder } from "./index.js";

const FILES = ["config.json", "tokenizer.json", "tokenizer_config.json", "onnx/model.onnx"];
const serve = () =>
  startServer(() => Object.fromEntries(FILES.map((file) => [`/a/b/resolve/main/${file}`, file])));

test("a model is downloaded only when asked for, and only once", async () => {
  const { requests, cache } = await serve();
  await expect(locate("a/b", false, {})).rejects.toMatchObject({ code: "missing_text_model" });
  expect(requests).toEqual([]);
  const notices: unknown[] = [];
  const { folder } = await locate("a/b", true, {
    onProgress: ({ notice }) => notice && notices.push(notice),
  });
  expect(readFileSync(join(cache, "text-models/a/b/onnx/model.onnx"), "utf8")).toBe("onnx/model.onnx");
  expect(notices).toEqual([`Downloading a/b to ${folder}.`]);
  expect(await locate("a/b", true, {})).toEqual({ name: "a/b", folder });
  expect(await locate(folder, false, {})).toEqual({ name: folder, folder });
  expect(requests).toHaveLength(4);
});

test("a wrong name or folder is refused with the reason", async () => {
  const { cache } = await serve();
  await expect(locate("a/c", true, {})).rejects.toThrow(/Could not download config.json from a\/c/);
  await expect(locate("../nowhere", true, {})).rejects.toThrow(/is no folder here, and no name/);
  await expect(locate(cache, true, {})).rejects.toThrow(/lacks "config.json"/);
});

test("without the optional package, the error says how to install it, and nothing is downloaded", async () => {
  const { requests } = await serve();
  await expect(textEmbedder({ textModel: "a/b" }).describe("a/b")).rejects.toThrow(
    "which is not installed. Run `npm install --ignore-scripts @huggingface/transformers`.",
  );
  expect(requests).toEqual([]);
});
