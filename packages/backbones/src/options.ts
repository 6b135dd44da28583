/** Options that mean the same in every backbone. Each backbone adds its own default and search space. */
import type { SearchSpace } from "@quantab/core";

export const LAYERS = { type: "integer", min: 1, max: 16, description: "Hidden layers." } as const;

export const WIDTH = { type: "integer", min: 1, max: 4096, description: "Units in a hidden layer." } as const;

export const DROPOUT = {
  type: "number",
  min: 0,
  below: 1,
  description: "The share of hidden units that a training step drops.",
} as const;

export const MEMBERS = {
  type: "integer",
  min: 1,
  max: 256,
  description: "Networks whose predictions are averaged.",
} as const;

export const EMBEDDING_SIZE = {
  type: "integer",
  min: 2,
  max: 256,
  description: "Values into which each number is embedded.",
} as const;

export const BINS = {
  type: "integer",
  min: 1,
  max: 1024,
  description: "Quantile bins for each number in the piecewise embedding.",
} as const;

export const FREQUENCIES = {
  type: "integer",
  min: 1,
  max: 256,
  description: "Cosines for each number in the periodic embedding.",
} as const;

export const FREQUENCY_SCALE = {
  type: "number",
  above: 0,
  description: "The standard deviation of an embedding's first frequencies.",
} as const;

/** The paper's space for the width of the MLP and TabM. */
export const WIDTH_SEARCH: SearchSpace = { kind: "uniform", low: 64, high: 1024, step: 16 };

/** The paper's space for their dropout: none, or up to a half. */
export const DROPOUT_SEARCH: SearchSpace = {
  kind: "uniform",
  low: 0,
  high: 0.5,
  when: { flag: "useDropout", otherwise: 0 },
};
