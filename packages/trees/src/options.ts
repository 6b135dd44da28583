import type { Options, ValuesOf } from "@quantab/core";

const SHARE = { type: "number", above: 0, max: 1 } as const;
const AMOUNT = { type: "number", min: 0, max: 1e9 } as const;
const COUNT = { type: "integer", min: 1, max: 1e9 } as const;

export const OPTIONS = {
  loss: {
    type: "string",
    default: "squared",
    choices: ["squared", "quantile"],
    description: "For a number: aim at its mean, or at a quantile. Classes take the log loss.",
  },
  level: { type: "number", default: 0.5, above: 0, below: 1, description: "The quantile to aim at." },
  logarithm: {
    type: "boolean",
    default: false,
    description: "Learn the logarithm of a target that is never negative, and correct the mean.",
  },
  rounds: { ...COUNT, default: 3000, description: "The most trees." },
  patience: {
    ...COUNT,
    min: 0,
    default: 100,
    description: "Stop after this many trees with no lower validation loss. With 0, all are grown and kept.",
  },
  maxNumbers: { ...COUNT, default: 2_000_000, description: "Stop once the trees hold this many numbers." },
  lr: {
    ...SHARE,
    default: 0.05,
    description: "The learning rate.",
    search: { kind: "log", low: 0.015, high: 0.15 },
  },
  growth: {
    type: "string",
    default: "symmetric",
    choices: ["leafwise", "symmetric"],
    description: "Split the leaf that gains most, or all leaves of a level by one rule.",
    search: { kind: "choice", values: ["leafwise", "symmetric"] },
  },
  leaves: {
    type: "integer",
    default: 64,
    min: 2,
    max: 4096,
    description: "The most leaves in a tree. A symmetric one has log₂ of this many levels.",
    search: { kind: "log", low: 4, high: 257, floor: true },
  },
  depth: { ...COUNT, default: 16, description: "The most splits on the way to a leaf." },
  leafRows: {
    ...COUNT,
    default: 1,
    description: "The fewest rows in a leaf.",
    search: { kind: "log", low: 1, high: 65, floor: true },
  },
  leafHessian: { ...AMOUNT, default: 0.001, description: "The least sum of Hessians in a leaf." },
  l2: {
    ...AMOUNT,
    default: 1,
    description: "Added to a leaf's sum of Hessians.",
    search: { kind: "log", low: 0.03, high: 30 },
  },
  pathSmoothing: {
    ...AMOUNT,
    default: 0,
    description: "A node's value is drawn towards its parent's, as if by this many rows.",
    search: { kind: "choice", values: [0, 5, 30] },
  },
  thresholds: {
    type: "string",
    default: "best",
    choices: ["best", "random"],
    description: "Which threshold each column offers for a split.",
    search: { kind: "choice", values: ["best", "random"] },
  },
  jitter: {
    ...AMOUNT,
    default: 1,
    description: "Noise on the root of each column's gain, in units of a chance split's.",
    search: { kind: "uniform", low: 0, high: 3 },
  },
  rowShare: {
    ...SHARE,
    default: 0.8,
    description: "The share of the rows that each tree draws.",
    search: { kind: "uniform", low: 0.5, high: 1 },
  },
  columnShare: {
    ...SHARE,
    default: 1,
    description: "The share of the columns that each tree draws.",
    search: { kind: "uniform", low: 0.4, high: 1 },
  },
  nodeShare: {
    ...SHARE,
    default: 0.7,
    description: "The share of a tree's columns that each split draws.",
    search: { kind: "uniform", low: 0.2, high: 1 },
  },
  bins: { type: "integer", default: 127, min: 2, max: 255, description: "The most bins of a number." },
  maxLevels: {
    type: "integer",
    default: 31,
    min: 1,
    max: 31,
    description: "How many of a category's levels keep a code of their own.",
    search: { kind: "choice", values: [4, 12, 31] },
  },
  categoryRows: { ...COUNT, default: 10, description: "In a node, rarer levels go where gaps do." },
  categorySmoothing: {
    ...AMOUNT,
    default: 10,
    description: "Added to a level's Hessian when levels are sorted, and to l2 when over four are split.",
  },
  spread: {
    type: "boolean",
    default: true,
    description: "Learn each row's spread with a second, small booster. It applies to numbers.",
  },
} as const satisfies Options;

export type TreeOptions = ValuesOf<typeof OPTIONS>;
