import { isQuantabError } from "@quantab/core";
import { loadModel, type Model } from "@quantab/model";
import { lazyEmbedder } from "../embedder.js";
import { resolveEngine } from "../engines.js";
import { readBytes } from "../files.js";
import { withBuiltIns } from "../registry.js";
import type { ModelFlags } from "./flags.js";
import { loadPlugins } from "./plugins.js";
import { printWarnings } from "./print.js";

/** Opens a model file on the fastest engine, or the one that the flags name. */
export async function openModelFile(path: string, flags: ModelFlags): Promise<Model> {
  const bytes = await readBytes(path, "model");
  const plugins = withBuiltIns(await loadPlugins(flags.plugin));
  const { engine, warnings } = await resolveEngine(flags.engine, flags.threads);
  printWarnings(warnings);
  const embedder = lazyEmbedder({
    textModel: flags.textModel,
    threads: flags.threads,
    onProgress: ({ notice }) => notice && process.stderr.write(`${notice}\n`),
  });
  try {
    const model = loadModel(bytes, { plugins, engine, embedder, checkpoint: flags.checkpoint });
    printWarnings(model.warnings);
    return model;
  } catch (error) {
    if (isQuantabError(error)) error.message = `Cannot open ${path}. ${error.message}`;
    throw error;
  }
}
