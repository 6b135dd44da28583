/** All of the plugin but its training. */
import type { Estimate, EstimatorMethods, Predictor, Stored, Table, ValuesOf } from "@quantab/core";
import {
  blocksOf,
  type Design,
  finish,
  finishAsync,
  fromScore,
  multiply,
  outputsOf,
  probabilitiesOf,
  type Reader,
  restoreReaders,
  type Steps,
  type TargetScale,
  widthsOf,
} from "@quantab/preprocessing/internal";
import * as z from "zod/mini";
import { parseTerms, type Term, termBlocks } from "./terms.js";

export const OPTIONS = {
  penalty: {
    type: "number",
    default: 0,
    min: 0,
    description:
      "The weight of ½‖W‖² beside the sum of the rows' losses. 0 chooses it on the validation rows.",
    search: { kind: "log", low: 1e-3, high: 1e3 },
  },
  logarithm: {
    type: "boolean",
    default: false,
    description: "Learn the logarithm of a target that is never negative, so that effects multiply.",
  },
  numberScale: {
    type: "number",
    default: 0.5,
    above: 0,
    max: 1000,
    description:
      "The standard deviation of a number, where a category's level counts 1. More is a lighter penalty.",
    search: { kind: "log", low: 0.1, high: 3 },
  },
  textScale: {
    type: "number",
    default: 4,
    above: 0,
    max: 1000,
    description: "The length of a text's vector of n-grams, where a category's level counts 1.",
    search: { kind: "log", low: 0.5, high: 10 },
  },
  tolerance: {
    type: "number",
    default: 1e-4,
    above: 0,
    below: 1,
    description: "It stops when an iteration gains less than this share of the objective.",
  },
  iterations: { type: "integer", default: 300, min: 1, description: "The most iterations for one penalty." },
} as const;

export type Choices = ValuesOf<typeof OPTIONS>;

/** What turns a table into the design matrix. */
interface Layout {
  readonly terms: readonly Term[];
  readonly readers: readonly Reader[];
}

export const DECLARATION = {
  name: "linear",
  description: "Ridge or logistic regression on numbers, trends, categories and n-grams of text.",
  options: OPTIONS,
};

export function methodsOf(choices: Choices): Omit<EstimatorMethods, "fit"> {
  return {
    tasks: ["regression", "classification"],
    weighted: true,
    needsValidation: true,
    restore: (stored) => predictorOf(restore(choices, stored)),
  };
}

export function* designOf(table: Table, { terms, readers }: Layout, choices: Choices): Steps<Design> {
  const blocks = termBlocks(table, terms, choices.numberScale);
  for (const reader of readers) blocks.push(...(yield* blocksOf(table, reader, choices.textScale)));
  return { rows: table.rows, blocks };
}

/** A fitted model. */
interface Linear extends Layout {
  readonly classes: number;
  readonly scaling: TargetScale;
  readonly exponent?: { readonly factor: number; readonly most: number };
  /** [width, outputs] */
  readonly weights: Float64Array;
}

export function readLinear({ state, tensors }: Stored): Linear {
  const scaling: z.ZodMiniType<TargetScale> = z.strictObject({
    offset: z.number(),
    scale: z.number(),
    shift: z.optional(z.number()),
  });
  const own = z
    .strictObject({
      penalty: z.number(),
      classes: z.int().check(z.nonnegative()),
      scaling,
      exponent: z.optional(z.strictObject({ factor: z.number(), most: z.number() })),
      terms: z.unknown(),
      readers: z.unknown(),
    })
    .parse(state);
  const layout = { terms: parseTerms(own.terms), readers: restoreReaders(own.readers, tensors) };
  const widths = [...layout.terms.map(({ levels }) => levels || 1), ...layout.readers.flatMap(widthsOf)];
  const [weights, K] = [Float64Array.from(tensors.weights.data), outputsOf(own.classes)];
  if (weights.length !== K * widths.reduce((total, width) => total + width, 1))
    throw new RangeError("The weights do not fit the terms.");
  return { ...own, ...layout, weights };
}

export function restore(choices: Choices, stored: Stored): (table: Table) => Steps<Estimate> {
  const own = readLinear(stored);
  return function* (table) {
    const scores = multiply(yield* designOf(table, own, choices), own.weights, outputsOf(own.classes));
    if (own.classes > 0) return { values: probabilitiesOf(scores, own.classes) };
    const { factor, most = Infinity } = own.exponent ?? {};
    return { values: scores.map((score) => fromScore(Math.min(score, most), own.scaling, factor)) };
  };
}

function predictorOf(estimating: (table: Table) => Steps<Estimate>): Predictor {
  return {
    estimate: (table) => finish(estimating(table)),
    estimateAsync: (table) => finishAsync(estimating(table)),
  };
}
