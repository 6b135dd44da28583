/**
 * The networks of which the presets' packs are made, the most useful for its time first. They were chosen to err in different
 * ways, on the tables of tools/presets/development_sets.py; docs/accuracy.md has the method.
 */
import { adaqr } from "@quantab/adaqr";
import type { mlp } from "@quantab/backbones";
import type { Objective } from "@quantab/core";
import { hlGaussian, mse } from "@quantab/objectives";

type Layout = NonNullable<Parameters<typeof mlp>[0]>;

export interface Design {
  readonly backbone: Layout & { readonly width: number };
  objective(): Objective;
  /** Muon if it has `muonLr`, and otherwise AdamW. */
  readonly optimizer: { readonly muonLr?: number; readonly lr: number; readonly weightDecay: number };
  readonly encoder: { readonly numeric: "quantile" | "robust" | "standard"; readonly maxLevels?: number };
  /** Multiplies the steps. */
  readonly length?: number;
  /** Whether the rates and dropout fall to zero over the second half. */
  readonly coolsDown?: boolean;
  /** Whether it learns the logarithm of a target that is never negative. */
  readonly logarithm?: boolean;
  /** Whether it is worth its time only with more than two classes. */
  readonly manyClasses?: boolean;
}

export const bins = (count: number): Layout => ({ embedding: "piecewise", embeddingSize: 8, bins: count });
export const cosine = (embeddingSize: number, frequencyScale: number): Layout => ({
  embedding: "cosine",
  embeddingSize,
  frequencyScale,
});
export const periodic = (frequencyScale: number): Layout => ({
  embedding: "periodic",
  embeddingSize: 4,
  frequencyScale,
});
const smoothed = (regularizer: number) => (): Objective => adaqr({ quantiles: 32, regularizer });

export const DESIGNS: readonly Design[] = [
  // Smooth and cheap: the most for its time.
  {
    backbone: { layers: 2, width: 128, dropout: 0, activation: "silu", inputScale: true, ...periodic(0.076) },
    objective: smoothed(0.4),
    optimizer: { lr: 0.0071, weightDecay: 0.2 },
    encoder: { numeric: "quantile" },
  },
  // One layer, close to an additive model: the best where noise is high.
  {
    backbone: { layers: 1, width: 256, dropout: 0, inputScale: true, ...bins(16) },
    objective: smoothed(0.8),
    optimizer: { lr: 0.003, weightDecay: 0.1 },
    encoder: { numeric: "standard" },
  },
  // For effects that multiply.
  {
    backbone: { layers: 2, width: 128, dropout: 0, ...cosine(8, 0.2) },
    objective: smoothed(0.4),
    optimizer: { muonLr: 0.015, lr: 0.002, weightDecay: 0.05 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
    logarithm: true,
  },
  // Deep, with fine bins: the best single network where noise is low.
  {
    backbone: { layers: 3, width: 128, dropout: 0, inputScale: true, ...bins(48) },
    objective: smoothed(0.6),
    optimizer: { muonLr: 0.02, lr: 0.002, weightDecay: 0.2 },
    encoder: { numeric: "standard" },
    length: 1.5,
    coolsDown: true,
  },
  // Fast waves. It overfits alone, but errs unlike the others.
  {
    backbone: { layers: 3, width: 96, dropout: 0, activation: "silu", inputScale: true, ...periodic(4) },
    objective: mse,
    optimizer: { muonLr: 0.03, lr: 0.002, weightDecay: 0.1 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // Slow waves, for smooth targets.
  {
    backbone: { layers: 2, width: 128, dropout: 0.1, ...cosine(12, 0.07) },
    objective: smoothed(0.4),
    optimizer: { muonLr: 0.012, lr: 0.0025, weightDecay: 0.1 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // Bins under dropout, decay and heavy smoothing of the target.
  {
    backbone: { layers: 2, width: 128, dropout: 0.2, inputScale: true, ...bins(24) },
    objective: smoothed(0.9),
    optimizer: { muonLr: 0.01, lr: 0.002, weightDecay: 0.5 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // Raw numbers under strong decay.
  {
    backbone: { layers: 3, width: 64, dropout: 0.2, activation: "silu" },
    objective: smoothed(0.4),
    optimizer: { muonLr: 0.01, lr: 0.007, weightDecay: 0.6 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // The rest vary these.
  {
    backbone: { layers: 2, width: 64, dropout: 0, inputScale: true, ...periodic(3.3) },
    objective: smoothed(0.4),
    optimizer: { muonLr: 0.0097, lr: 0.0021, weightDecay: 0.14 },
    encoder: { numeric: "robust" },
    coolsDown: true,
  },
  {
    backbone: { layers: 3, width: 128, dropout: 0.15, ...cosine(12, 1) },
    objective: smoothed(0.6),
    optimizer: { muonLr: 0.02, lr: 0.003, weightDecay: 0.15 },
    encoder: { numeric: "quantile" },
    length: 1.5,
    coolsDown: true,
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0, inputScale: true, ...bins(24) },
    objective: () => hlGaussian({ bins: 96, sigma: 0.15 }),
    optimizer: { lr: 0.003, weightDecay: 0.1 },
    encoder: { numeric: "robust" },
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0 },
    objective: mse,
    optimizer: { muonLr: 0.0052, lr: 0.0057, weightDecay: 0.053 },
    encoder: { numeric: "quantile" },
  },
  {
    backbone: { layers: 3, width: 128, dropout: 0, ...cosine(12, 0.3) },
    objective: smoothed(0.4),
    optimizer: { muonLr: 0.02, lr: 0.002, weightDecay: 0.03 },
    encoder: { numeric: "quantile" },
  },
  {
    backbone: { layers: 2, width: 192, dropout: 0.3, inputScale: true, ...bins(96) },
    objective: smoothed(0.9),
    optimizer: { lr: 0.003, weightDecay: 0.05 },
    encoder: { numeric: "quantile" },
    length: 2,
    coolsDown: true,
  },
  {
    backbone: { layers: 2, width: 64, dropout: 0, activation: "silu", ...cosine(8, 0.068) },
    objective: mse,
    optimizer: { muonLr: 0.019, lr: 0.0011, weightDecay: 0.58 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0, inputScale: true, ...bins(16) },
    objective: smoothed(0.8),
    optimizer: { lr: 0.003, weightDecay: 0.1 },
    encoder: { numeric: "standard", maxLevels: 2 },
  },
];
