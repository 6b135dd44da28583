import { type Generator, parameter } from "@quantab/core";
import { concat } from "@quantab/tensor";
import type { Embedding } from "./embedding.js";

/**
 * TabPack's embedding, which starts at zero because the gains A and offsets c do:
 *
 *     e(x) = A ⊙ [x, cos(2π·(w·x + b))] + c
 */
export function cosineEmbedding(options: { embeddingSize: number; frequencyScale: number }): Embedding {
  const { embeddingSize: size, frequencyScale } = options;
  return {
    size,
    parameters({ numericCount }, generator) {
      const waves = { shape: [numericCount, size - 1, 1], group: "embedding" } as const;
      const values = { shape: [numericCount, size, 1], group: "embedding" } as const;
      const frequency = (): number => frequencyScale * truncatedNormal(generator);
      return {
        "embedding.frequency": parameter({ ...waves, role: "weight" }, frequency),
        "embedding.phase": parameter({ ...waves, role: "bias" }, 0),
        "embedding.gain": parameter({ ...values, role: "weight" }, 0),
        "embedding.offset": parameter({ ...values, role: "bias" }, 0),
      };
    },
    apply(x, weights) {
      const turns = x.mul(weights["embedding.frequency"]).add(weights["embedding.phase"]);
      const values = concat([x, turns.mul(2 * Math.PI).cos()], 2);
      return values.mul(weights["embedding.gain"]).add(weights["embedding.offset"]);
    },
  };
}

/** A standard normal draw within ±3. */
function truncatedNormal(generator: Generator): number {
  const draw = generator.normal();
  return Math.abs(draw) <= 3 ? draw : truncatedNormal(generator);
}
