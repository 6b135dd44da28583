import { UsageError } from "@quantab/core";
import { createModel } from "./create-model.js";
import { type Contents, readModel } from "./file.js";
import type { AnyRow, Model } from "./model.js";
import { type LoadOptions, openEnsemble } from "./predictor.js";

/**
 * Opens a model file. It needs no native code, and runs nothing from the file.
 * `quantab types` declares `Input` and `Label` for a model. They are taken on trust.
 *
 * @example const model = loadModel(await readFile("price.quantab"));
 */
export function loadModel<Input extends AnyRow = AnyRow, Label extends string = string>(
  bytes: Uint8Array | ArrayBuffer,
  options: LoadOptions = {},
): Model<Input, Label> {
  const view = bytes instanceof ArrayBuffer ? new Uint8Array(bytes) : bytes;
  if (ArrayBuffer.isView(view)) return openModel(readModel(view), options) as Model<Input, Label>;
  const message =
    "loadModel takes a model file's bytes. Read the file first, as in loadModel(await readFile(path)).";
  throw new UsageError(message, { code: "not_bytes" });
}

export function openModel(contents: Contents, options: LoadOptions): Model {
  return createModel(contents, openEnsemble(contents, contents.schema, options));
}
