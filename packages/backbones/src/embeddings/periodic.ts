import { type ParameterTags, parameter } from "@quantab/core";
import { concat } from "@quantab/tensor";
import { uniformParameter } from "../layers.js";
import type { Embedding } from "./embedding.js";

/**
 * RealMLP's embedding, PBLD (Holzmüller et al., 2024), with separate parameters for each member:
 *
 *     e(x) = [cos(2π·w·x + b)·W + c, x]
 */
export function periodicEmbedding(options: {
  embeddingSize: number;
  frequencies: number;
  frequencyScale: number;
  members?: number;
  factorScalesDecay?: boolean;
}): Embedding {
  const { embeddingSize: size, frequencies, frequencyScale, members = 1, factorScalesDecay } = options;
  return {
    size,
    parameters({ numericCount }, generator) {
      // RealMLP decays the phases and offsets too.
      const tags = (...shape: number[]): ParameterTags => ({
        shape: [members, numericCount, ...shape],
        role: "weight",
        group: "embedding",
        factorScalesDecay,
      });
      return {
        "embedding.frequency": parameter(tags(frequencies, 1), () => frequencyScale * generator.normal()),
        "embedding.phase": parameter(tags(frequencies, 1), () => generator.uniform(-Math.PI, Math.PI)),
        "embedding.weight": uniformParameter(tags(frequencies, size - 1), frequencies, generator),
        "embedding.offset": uniformParameter(tags(size - 1, 1), frequencies, generator),
      };
    },
    apply(x, weights) {
      const radians = x.mul(2 * Math.PI).mul(weights["embedding.frequency"]);
      const waves = radians.add(weights["embedding.phase"]).cos(); // [K, F, frequencies, B]
      const mixed = weights["embedding.weight"].transpose().matmul(waves).add(weights["embedding.offset"]);
      return concat([mixed, x.broadcast(mixed.shape.with(2, 1))], 2);
    },
  };
}
