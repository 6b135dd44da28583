/** The trees and linear models that join the presets' networks, the most useful first. docs/accuracy.md has the method. */
import type { trees } from "@quantab/trees";

export type TreeSettings = NonNullable<Parameters<typeof trees>[0]>;

export interface EstimatorDesign {
  /** For `inspect`. */
  readonly label: string;
  /** Without these it is the linear model. The rate is for a small table. */
  readonly trees?: TreeSettings & { readonly lr: number };
  /** Whether it learns the logarithm. It is then left out where a target is negative. */
  readonly logarithm?: boolean;
}

const LEAFWISE = { growth: "leafwise", jitter: 0.5, pathSmoothing: 5, patience: 60 } as const;

/** The best alone. Few levels keep a code, since target means serve these trees better. */
const SYMMETRIC: EstimatorDesign = {
  label: "symmetric trees",
  trees: { lr: 0.04, jitter: 0.5, l2: 3, nodeShare: 0.4, bins: 191, maxLevels: 8, spread: true },
};
/** For sharp steps in a few columns. */
const SMALL: EstimatorDesign = {
  label: "small leaf-wise trees",
  trees: {
    ...LEAFWISE,
    lr: 0.04,
    leaves: 16,
    leafRows: 6,
    nodeShare: 0.4,
    rowShare: 0.9,
    bins: 255,
    patience: 100,
  },
};
/** It follows a trend, reads every word, and is hard to beat where there is little to learn. */
const LINEAR: EstimatorDesign = { label: "linear" };

export const NUMBER_ESTIMATORS: readonly EstimatorDesign[] = [
  SYMMETRIC,
  LINEAR,
  // Random thresholds make a smoother function.
  {
    label: "trees with random thresholds",
    trees: { ...LEAFWISE, lr: 0.05, leaves: 48, leafRows: 3, thresholds: "random", nodeShare: 0.6, l2: 2 },
  },
  // For prices and counts, whose effects multiply.
  {
    label: "symmetric trees of the logarithm",
    trees: { lr: 0.06, leaves: 32, nodeShare: 0.5 },
    logarithm: true,
  },
  { label: "linear of the logarithm", logarithm: true },
  SMALL,
];

export const CLASS_ESTIMATORS: readonly EstimatorDesign[] = [
  SYMMETRIC,
  LINEAR,
  SMALL,
  // For noisy labels.
  {
    label: "shallow symmetric trees",
    trees: { lr: 0.07, leaves: 16, l2: 3, nodeShare: 0.4, maxLevels: 12, patience: 80 },
  },
];
