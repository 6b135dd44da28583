import { UsageError } from "@quantab/core";
import type { Embedder, TextModelSchema } from "@quantab/preprocessing";
import { locate, type Watched } from "./folder.js";
import { loadTransformers, openEncoder } from "./runtime.js";

/** Which text model to use, and how. */
export interface EmbedderOptions extends Watched {
  /**
   * A name on the Hugging Face hub, which is downloaded unless it is in the cache, or a folder. By default, the one that
   * the model was fitted with, which must then be on this machine.
   */
  readonly textModel?: string;
  /** By default, one for each core. */
  readonly threads?: number;
}

/** Stored models hold the start of this sentence's vector. */
const PROBE = { text: "A table has rows and columns.", length: 8, tolerance: 0.005 };
/** How many of the latest texts keep their vectors from one call to the next. */
const REMEMBERED = 20_000;

interface Opened {
  readonly schema: TextModelSchema;
  encode(text: string): Promise<Float32Array>;
}

/**
 * Embeds text for one model. It loads nothing until it is first used.
 *
 * @example const model = loadModel(bytes, { embedder: textEmbedder() });
 */
export function textEmbedder(options: EmbedderOptions = {}): Embedder {
  const { textModel, threads, signal, onProgress } = options;
  const remembered = new Map<string, Float32Array>();
  let opening: Promise<Opened> | undefined;

  const open = (fitted: string): Promise<Opened> => {
    opening ??= (async () => {
      // First, so that nothing is downloaded in vain.
      const library = loadTransformers();
      const { name, folder } = await locate(textModel ?? fitted, textModel !== undefined, options);
      const encode = await openEncoder(library, folder, threads);
      const vector = await encode(PROBE.text);
      const probe = Array.from(vector.subarray(0, PROBE.length), (value) => Number(value.toFixed(4)));
      return { schema: { name, width: vector.length, probe }, encode };
    })().catch((error) => {
      opening = undefined;
      throw error;
    });
    return opening;
  };

  return {
    describe: async (name) => (await open(name)).schema,
    async embed(fitted, texts) {
      const { schema, encode } = await open(fitted.name);
      const { width, probe, name } = schema;
      if (
        width !== fitted.width ||
        probe.some((value, i) => !(Math.abs(value - fitted.probe[i]) < PROBE.tolerance))
      ) {
        const message = `The text model ${name} gives other vectors than the ${fitted.name} that the model was fitted with. Use that one, or fit again.`;
        throw new UsageError(message, { code: "other_text_model", name });
      }
      const values = new Float32Array(texts.length * width);
      for (const [done, text] of texts.entries()) {
        const vector = remembered.get(text) ?? (await encode(text));
        remembered.delete(text);
        remembered.set(text, vector);
        if (remembered.size > REMEMBERED) remembered.delete(remembered.keys().next().value as string);
        values.set(vector, done * width);
        signal?.throwIfAborted();
        onProgress?.({ phase: "embedding text", fraction: (done + 1) / texts.length });
      }
      return values;
    },
  };
}
