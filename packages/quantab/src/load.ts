import { createNativeEngine } from "@quantab/engine-native";
import { type LoadOptions, loadModel as loadPortably, type Model } from "@quantab/model";
import type { Engine } from "@quantab/tensor/internal";
import { withBuiltIns } from "./registry.js";

/**
 * Opens a model file's bytes. Unlike the `loadModel` of `@quantab/model`, it also knows the foundation models, and
 * its engine is by default the native one, where that was built.
 */
export function loadModel(bytes: Uint8Array | ArrayBuffer, options: LoadOptions = {}): Model {
  const { plugins, engine = nativeIfBuilt() } = options;
  return loadPortably(bytes, { ...options, engine, plugins: withBuiltIns(plugins) });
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
