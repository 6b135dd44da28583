/** How much each preset trains. */
import type { Allowance } from "@quantab/ensembles/internal";
import type { PresetName } from "./configuration.js";

export interface Budget {
  /** How many networks train on each fold or split in time, on a random fifth, and against the user's own rows. */
  readonly networks: { readonly folded: number; readonly split: number; readonly validated: number };
  /** How many of the trees and linear models. */
  readonly estimators: number;
  /** By the first entry that takes so many rows. A larger table holds out a fifth. */
  readonly folds: readonly { readonly count: number; readonly mostRows: number }[];
  /** How many splits there are with a time. */
  readonly forwardSplits: number;
  /** Multiplies the trees' learning rates. */
  readonly pace: number;
  /** Past the last design the networks start again, with new seeds and widths times this. */
  readonly widening: number;
  /** The most numbers in the model. */
  readonly mostWeights: number;
  /** By what share the error may grow, so that the model is smaller and quicker. A cost is about a count of weights. */
  readonly allowances?: readonly Allowance[];
  /** Whether it spends what is left of a time limit on drawn candidates. */
  readonly searches?: boolean;
}

const THRIFTY = [
  { cost: 150_000, miss: 0.001 },
  { cost: 400_000, miss: 0.0025 },
];

export const BUDGETS: Record<PresetName, Budget> = {
  fast: {
    ...{ networks: { folded: 2, split: 2, validated: 4 }, estimators: 3 },
    ...{ folds: [{ count: 3, mostRows: 2000 }], forwardSplits: 1 },
    ...{ pace: 2, widening: 1, mostWeights: 1e6, allowances: THRIFTY },
  },
  default: {
    ...{ networks: { folded: 5, split: 6, validated: 24 }, estimators: 5 },
    folds: [
      { count: 5, mostRows: 2000 },
      { count: 4, mostRows: 5000 },
    ],
    ...{ forwardSplits: 2, pace: 1, widening: 1, mostWeights: 2e6, allowances: THRIFTY },
  },
  best: {
    ...{ networks: { folded: 8, split: 12, validated: 42 }, estimators: 6 },
    folds: [
      { count: 8, mostRows: 5000 },
      { count: 5, mostRows: 200_000 },
    ],
    ...{ forwardSplits: 2, pace: 0.7, widening: 1.5, mostWeights: 1e7, allowances: [], searches: true },
  },
  paper: {
    ...{ networks: { folded: 1, split: 1, validated: 1 }, estimators: 0 },
    ...{ folds: [], forwardSplits: 1 },
    ...{ pace: 1, widening: 1, mostWeights: Infinity },
  },
};
