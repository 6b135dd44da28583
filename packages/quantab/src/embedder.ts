import type { EmbedderOptions } from "@quantab/embeddings";
import type { Embedder } from "@quantab/preprocessing";

/** An embedder that imports `@quantab/embeddings` only if a model asks for it. */
export function lazyEmbedder(options: EmbedderOptions): Embedder {
  let loading: Promise<Embedder> | undefined;
  const load = (): Promise<Embedder> => {
    loading ??= import("@quantab/embeddings").then(({ textEmbedder }) => textEmbedder(options));
    return loading;
  };
  return {
    describe: async (name) => (await load()).describe(name),
    embed: async (model, texts) => (await load()).embed(model, texts),
  };
}
