import { defineBackbone } from "@quantab/core";
import { ACTIVATIONS } from "./activations.js";
import { cosineEmbedding } from "./embeddings/cosine.js";
import { periodicEmbedding } from "./embeddings/periodic.js";
import { piecewiseEmbedding } from "./embeddings/piecewise.js";
import {
  BINS,
  DROPOUT,
  DROPOUT_SEARCH,
  EMBEDDING_SIZE,
  FREQUENCIES,
  FREQUENCY_SCALE,
  LAYERS,
  WIDTH,
  WIDTH_SEARCH,
} from "./options.js";
import { perceptron } from "./perceptron.js";

const EMBEDDINGS = { cosine: cosineEmbedding, piecewise: piecewiseEmbedding, periodic: periodicEmbedding };

/**
 * A multilayer perceptron: `layers` × (linear → activation → dropout) and a linear head, over numbers and
 * one-hot categories. By default it is the network of Rudenko et al. (2026), whose Table 7 gives the search
 * space. The embeddings, the other activations and the input scale are additions, and are not tuned.
 *
 * @example await fit(rows, { target: "price", backbone: mlp({ width: 512, embedding: "piecewise" }) });
 */
export const mlp = defineBackbone({
  name: "mlp",
  description: "A multilayer perceptron, with optional embeddings of the numbers.",
  options: {
    layers: { ...LAYERS, default: 3, search: { kind: "uniform", low: 1, high: 6, step: 1 } },
    width: { ...WIDTH, default: 256, search: WIDTH_SEARCH },
    dropout: { ...DROPOUT, default: 0.1, search: DROPOUT_SEARCH },
    activation: {
      type: "string",
      default: "relu",
      choices: ["relu", "silu", "mish"],
      description: "The function after each hidden layer.",
    },
    embedding: {
      type: "string",
      default: "none",
      choices: ["none", "cosine", "piecewise", "periodic"],
      description: "How numbers enter: as they are, or embedded as in TabPack, TabM or RealMLP.",
    },
    embeddingSize: { ...EMBEDDING_SIZE, default: 16 },
    frequencyScale: { ...FREQUENCY_SCALE, default: 1 },
    frequencies: { ...FREQUENCIES, default: 16 },
    bins: { ...BINS, default: 48 },
    inputScale: {
      type: "boolean",
      default: false,
      description: "Whether each input column has a trained factor, as in RealMLP.",
    },
  },
  create: (options) =>
    perceptron({
      ...options,
      activation: ACTIVATIONS[options.activation],
      embedding: options.embedding === "none" ? undefined : EMBEDDINGS[options.embedding](options),
    }),
});
