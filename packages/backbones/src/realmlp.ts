import { defineBackbone, type Json, type SearchSpace } from "@quantab/core";
import { periodicEmbedding } from "./embeddings/periodic.js";
import { DROPOUT, EMBEDDING_SIZE, FREQUENCIES, FREQUENCY_SCALE, LAYERS, MEMBERS, WIDTH } from "./options.js";
import { initialiseNetwork, runNetwork } from "./realmlp-network.js";

/** The search space has one flag that turns on larger embeddings and longer training together. */
function whenLarge(values: readonly Json[], otherwise: Json): SearchSpace {
  return { kind: "choice", values, when: { flag: "large", otherwise } };
}

/**
 * RealMLP (Holzmüller et al., 2024): robust scaling, periodic embeddings, a trained scale for each input,
 * parametric Mish, data-dependent initialisation, and schedules. Each member is a whole network that shuffles
 * in its own way. With t the share of training that is done:
 *
 *     rate = ½·(1 − cos(2π·log₂(1 + 15t))),   decay = dropout = 1 until t = ½, then ½·(1 + cos(π·(2t − 1)))
 *
 * It follows the code of Rudenko et al. (2026), not their Appendix B.1: categories enter as their codes, β₁
 * is 0.95, Muon's rate is constant, and there is neither clipping nor a patience of 16. The defaults are
 * pytabkit's RealMLP-TD, and the search space its "tabarena-new".
 *
 * @example await fit(rows, { target: "price", backbone: realmlp({ members: 8 }) });
 */
export const realmlp = defineBackbone({
  name: "realmlp",
  description: "RealMLP: an MLP with periodic embeddings, data-dependent initialisation and schedules.",
  options: {
    layers: { ...LAYERS, default: 3, search: { kind: "choice", values: [2, 3, 4] } },
    width: { ...WIDTH, default: 256, search: { kind: "choice", values: [256, 384, 512] } },
    dropout: { ...DROPOUT, default: 0.15, search: { kind: "uniform", low: 0, high: 0.5 } },
    members: { ...MEMBERS, default: 1, search: { kind: "choice", values: [8] } },
    embeddingSize: { ...EMBEDDING_SIZE, default: 4, search: whenLarge([8, 16, 32, 64], 4) },
    frequencies: { ...FREQUENCIES, default: 16, search: whenLarge([8, 16, 32, 64], 16) },
    frequencyScale: { ...FREQUENCY_SCALE, default: 0.1, search: { kind: "log", low: 0.01, high: 50 } },
  },
  hints: {
    optimizer: {
      lr: { default: 0.2, search: { kind: "log", low: 0.02, high: 0.3 } },
      muonLr: { default: 0.08, search: { kind: "log", low: 0.02, high: 0.3 } },
      weightDecay: { default: 0.02, search: { kind: "log", low: 1e-3, high: 0.05 } },
      beta1: { default: 0.95 },
      beta2: { default: 0.95, search: { kind: "log", low: 5e-3, high: 0.05, complement: true } },
      embeddingLrFactor: { default: 0.1, search: { kind: "log", low: 0.05, high: 0.3 } },
      scaleLrFactor: { default: 6, search: { kind: "log", low: 2, high: 10 } },
      firstLayerLrFactor: { default: 1, search: { kind: "log", low: 0.3, high: 1.5 } },
    },
    training: {
      batchSize: { default: 256 },
      epochs: { default: 256, search: whenLarge([256, 512], 256) },
      earlyStopping: { default: false, search: whenLarge([true], false) },
      clipNorm: { default: 0 },
    },
  },
  create(options) {
    const network = { ...options, embedding: periodicEmbedding({ ...options, factorScalesDecay: true }) };
    return {
      members: options.members,
      parameters: (context) => initialiseNetwork(network, context),
      forward: (context) => runNetwork(network, context),
      schedule(progress) {
        const rate = (1 - Math.cos(2 * Math.PI * Math.log2(1 + 15 * progress))) / 2;
        const fading = (1 + Math.cos(Math.PI * Math.max(0, 2 * progress - 1))) / 2;
        return { rate, decay: fading, dropout: fading };
      },
      protocol: {
        separateBatches: true,
        dropLastBatch: true,
        clampPredictions: true,
        tiesToLaterEpoch: true,
        dropoutAtInitialisation: false,
        shouldStop: (epoch, bestEpoch) => epoch > 3 * bestEpoch + 40,
      },
    };
  },
});
