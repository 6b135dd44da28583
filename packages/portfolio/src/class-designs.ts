/**
 * The networks of the presets' packs for classes, the most useful first. A label tells less than a number does, so
 * most of them need more dropout and decay than those of designs.ts. docs/accuracy.md has the method.
 */
import { brier, crossEntropy, focal } from "@quantab/objectives";
import { bins, cosine, type Design, periodic } from "./designs.js";

export const CLASS_DESIGNS: readonly Design[] = [
  // Deep, with fine bins: the best single network.
  {
    backbone: { layers: 3, width: 128, dropout: 0, inputScale: true, ...bins(48) },
    objective: crossEntropy,
    optimizer: { muonLr: 0.02, lr: 0.002, weightDecay: 0.2 },
    encoder: { numeric: "standard" },
    length: 1.5,
    coolsDown: true,
  },
  // One layer on raw numbers, close to a logistic regression.
  {
    backbone: { layers: 1, width: 128, dropout: 0.4, activation: "silu", inputScale: true },
    objective: crossEntropy,
    optimizer: { lr: 0.002, weightDecay: 0.5 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // A bounded loss, which a wrong label cannot lead far.
  {
    backbone: {
      layers: 2,
      width: 128,
      dropout: 0.15,
      activation: "silu",
      inputScale: true,
      ...periodic(0.3),
    },
    objective: brier,
    optimizer: { muonLr: 0.01, lr: 0.005, weightDecay: 0.3 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // Close to an additive model, and held back hard: for rare classes and small tables.
  {
    backbone: { layers: 1, width: 128, dropout: 0.5, inputScale: true, ...bins(8) },
    objective: crossEntropy,
    optimizer: { lr: 0.001, weightDecay: 1 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // Fast waves. It overfits alone, but errs unlike the others.
  {
    backbone: { layers: 2, width: 64, dropout: 0, inputScale: true, ...periodic(3.3) },
    objective: crossEntropy,
    optimizer: { muonLr: 0.0097, lr: 0.0021, weightDecay: 0.14 },
    encoder: { numeric: "robust" },
    coolsDown: true,
  },
  // Wide, on raw numbers: for many classes with curved borders.
  {
    backbone: { layers: 3, width: 192, dropout: 0.15, activation: "silu" },
    objective: crossEntropy,
    optimizer: { muonLr: 0.02, lr: 0.004, weightDecay: 0.1 },
    encoder: { numeric: "robust" },
    length: 1.5,
    manyClasses: true,
    coolsDown: true,
  },
  // Middling waves.
  {
    backbone: { layers: 3, width: 128, dropout: 0.15, ...cosine(12, 1) },
    objective: crossEntropy,
    optimizer: { muonLr: 0.02, lr: 0.003, weightDecay: 0.15 },
    encoder: { numeric: "quantile" },
    length: 1.5,
    coolsDown: true,
  },
  // Slow waves, which attend to the hard rows.
  {
    backbone: { layers: 2, width: 128, dropout: 0.3, inputScale: true, ...cosine(8, 0.2) },
    objective: () => focal({ gamma: 0.5 }),
    optimizer: { muonLr: 0.01, lr: 0.003, weightDecay: 1 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  // The rest vary these.
  {
    backbone: { layers: 3, width: 64, dropout: 0.2, activation: "silu" },
    objective: crossEntropy,
    optimizer: { muonLr: 0.01, lr: 0.007, weightDecay: 0.6 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  {
    backbone: { layers: 2, width: 96, dropout: 0.4, inputScale: true, ...bins(128) },
    objective: crossEntropy,
    optimizer: { muonLr: 0.004, lr: 0.002, weightDecay: 1.5 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0.2, inputScale: true, ...bins(24) },
    objective: crossEntropy,
    optimizer: { muonLr: 0.01, lr: 0.002, weightDecay: 0.5 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0.1, ...cosine(12, 0.07) },
    objective: crossEntropy,
    optimizer: { muonLr: 0.012, lr: 0.0025, weightDecay: 0.1 },
    encoder: { numeric: "quantile" },
    coolsDown: true,
  },
  {
    backbone: { layers: 1, width: 256, dropout: 0, inputScale: true, ...bins(16) },
    objective: crossEntropy,
    optimizer: { lr: 0.003, weightDecay: 0.1 },
    encoder: { numeric: "standard" },
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0, activation: "silu", inputScale: true, ...periodic(0.076) },
    objective: crossEntropy,
    optimizer: { lr: 0.0071, weightDecay: 0.2 },
    encoder: { numeric: "quantile" },
  },
  {
    backbone: { layers: 2, width: 128, dropout: 0.3, activation: "silu", inputScale: true },
    objective: () => crossEntropy({ smoothing: 0.02 }),
    optimizer: { muonLr: 0.015, lr: 0.004, weightDecay: 0.3 },
    encoder: { numeric: "standard" },
    coolsDown: true,
  },
];
