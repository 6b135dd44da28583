import { createNativeEngine } from "@quantab/engine-native";
import { type AnyRow, type LoadOptions, loadModel as loadPortably, type Model } from "@quantab/model";
import type { Engine } from "@quantab/tensor/internal";
import { lazyEmbedder } from "./embedder.js";
import { withBuiltIns } from "./registry.js";

/**
 * Opens a model file's bytes. Unlike the `loadModel` of `@quantab/model`, it also knows the foundation models, and
 * its engine is by default the native one, where that was built. `textModel` says where the text model of such a fit
 * now is: a folder, or a name on the Hugging Face hub, which it may then download.
 */
export function loadModel<Input extends AnyRow = AnyRow, Label extends string = string>(
  bytes: Uint8Array | ArrayBuffer,
  options: LoadOptions & { readonly textModel?: string } = {},
): Model<Input, Label> {
  const { plugins, textModel, engine = nativeIfBuilt(), embedder = lazyEmbedder({ textModel }) } = options;
  return loadPortably(bytes, { ...options, engine, embedder, plugins: withBuiltIns(plugins) });
}

function nativeIfBuilt(): Engine | undefined {
  try {
    return createNativeEngine();
  } catch (error) {
    // An add-on that is there but fails is a fault to mend, and no reason to run many times slower in silence.
    if (((error as Error).cause as NodeJS.ErrnoException | undefined)?.code === "MODULE_NOT_FOUND")
      return undefined;
    throw error;
  }
}
