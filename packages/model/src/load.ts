import { UsageError } from "@quantab/core";
import { type Contents, readModel } from "./file.js";
import { createModel, type Model } from "./model.js";
import { type LoadOptions, openEnsemble } from "./predictor.js";

/**
 * Opens a model file. It needs no native code, and runs nothing from the file.
 *
 * @example const model = loadModel(await readFile("price.quantab"));
 */
export function loadModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Model {
  if (ArrayBuffer.isView(bytes)) return openModel(readModel(bytes), options);
  if (bytes instanceof ArrayBuffer) return openModel(readModel(new Uint8Array(bytes)), options);
  const message =
    "loadModel takes a model file's bytes. Read the file first, as in loadModel(await readFile(path)).";
  throw new UsageError(message, { code: "not_bytes" });
}

export function openModel(contents: Contents, options: LoadOptions): Model {
  return createModel(contents, openEnsemble(contents, contents.schema, options));
}
