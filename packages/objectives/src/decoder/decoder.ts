/** Regression as text: a small transformer on the backbone's features spells the target. */
import {
  defineObjective,
  KNOT_LEVELS,
  type ObjectiveMethods,
  type Option,
  type Options,
  type PredictContext,
  UsageError,
  type ValuesOf,
} from "@quantab/core";
import { concat, dropout, oneHot, type Tensor } from "@quantab/tensor";
import { crossEntropy } from "../cross-entropy.js";
import { decodeQuantiles, sample } from "./generation.js";
import { startPass, transformerParameters } from "./transformer.js";
import { fixedPoint, floatingPoint, type TokenRange, tokensSeen, type Vocabulary } from "./vocabulary.js";

/** The mean is the integral of the quantile function, and these are its midpoint rule. */
const MEAN_LEVELS = [1 / 16, 3 / 16, 5 / 16, 7 / 16, 9 / 16, 11 / 16, 13 / 16, 15 / 16];

const sharedOptions = {
  layers: {
    type: "integer",
    default: 1,
    min: 1,
    max: 24,
    description: "The transformer's blocks.",
    search: { kind: "uniform", low: 1, high: 6, step: 1 },
  },
  width: {
    type: "integer",
    default: 64,
    min: 1,
    max: 2048,
    description: "The transformer's width, a multiple of its heads.",
    search: { kind: "uniform", low: 64, high: 512, step: 16 },
  },
  dropout: {
    type: "number",
    default: 0,
    min: 0,
    below: 1,
    description: "The dropout rate of the attention's probabilities.",
    search: { kind: "uniform", low: 0, high: 0.5, when: { flag: "useDropout", otherwise: 0 } },
  },
  heads: {
    type: "integer",
    default: 2,
    min: 1,
    description: "The attention's heads.",
    search: { kind: "choice", values: [1, 2, 4, 8] },
  },
  temperature: {
    type: "number",
    default: 0.05,
    min: 1e-4,
    description: "Divides the logits when the prediction is drawn.",
    search: { kind: "log", low: 0.01, high: 0.5 },
  },
  topK: {
    type: "integer",
    default: 0,
    min: 0,
    description:
      "How many of the likeliest tokens the prediction is drawn from. With 0 it is a mean, not a draw.",
    search: { kind: "uniform", low: 1, high: 9, step: 1 },
  },
  conditioning: {
    type: "string",
    default: "auto",
    choices: ["auto", "first", "all"],
    description:
      'The positions that are shown the features. "auto" is "first", as in the paper, unless topK is 0.',
  },
} as const satisfies Options;

const baseOption = {
  type: "integer",
  default: 10,
  min: 2,
  max: 36,
  description: "The base of the digits.",
} as const satisfies Option;

function decoder(
  options: ValuesOf<typeof sharedOptions>,
  vocabulary: Vocabulary,
): ObjectiveMethods<TokenRange[]> {
  const { width, heads } = options;
  if (width % heads !== 0) {
    throw new UsageError(
      `A decoder's "width" must be a multiple of its "heads", but they are ${width} and ${heads}.`,
      {
        code: "bad_option",
        option: "width",
      },
    );
  }
  const { length, size } = vocabulary;
  const conditionsAll = options.conditioning === "auto" ? options.topK === 0 : options.conditioning === "all";
  const architecture = { ...options, conditionsAll };
  // A little probability on an exponent that no target has would throw a quantile out by orders of magnitude.
  const quantilesAt = (
    levels: readonly number[],
    { features, weights, state }: PredictContext<TokenRange[]>,
  ): Tensor => {
    const seen = { ...vocabulary, allowed: (position: number) => state[position] };
    return decodeQuantiles(startPass(architecture, weights), seen, features, levels);
  };
  return {
    outputs: 0,
    scaling: vocabulary.scaling,
    prepare: (targets) => tokensSeen(vocabulary, targets),
    encode(targets) {
      const data = new Float32Array(targets.length * length);
      for (const [row, target] of targets.entries()) data.set(vocabulary.spell(target), row * length);
      return { shape: [targets.length, length], data };
    },
    parameters: (context) => transformerParameters(architecture, vocabulary, context),
    loss({ features, encoded, weights, random }) {
      const pass = startPass(architecture, weights, (probabilities) =>
        dropout(probabilities, options.dropout, random),
      );
      // Each position is shown the true tokens before it.
      const inputs = concat([pass.embedFeatures(features), pass.embedTokens(encoded).slice(2, 0, -1)], 2);
      return crossEntropy(pass.extend(inputs), oneHot(encoded, size)).mean(-1);
    },
    predict(context) {
      if (options.topK === 0) return quantilesAt(MEAN_LEVELS, context).mean(-1);
      const { features, weights, random } = context;
      const uniforms = random.uniform([features.length(0), length]).transpose([1, 0, 2]); // [K, B, L]
      return sample(startPass(architecture, weights), vocabulary, features, { ...options, uniforms });
    },
    distribution: (context) => ({
      kind: "quantiles",
      levels: KNOT_LEVELS,
      values: quantilesAt(KNOT_LEVELS, context),
    }),
  };
}

/**
 * Decoding-based regression (Song and Bahri, 2025), the paper's Decoder[N]: the tokens are the digits of
 * (y − min)/(max − min), and the loss is their mean cross-entropy.
 *
 * With a `topK` it is the paper's decoder: only the first position is shown the features, and the prediction is
 * one draw. The draw is keyed by the seed and the row's content, so a row always gets the same answer.
 *
 * That decoder shows no gain for its first few hundred steps, so on a small table early stopping gives up on it.
 * By default, then, every position is shown the features, and the prediction is the mean of eight quantiles.
 * Quantiles are the decoder's own at temperature 1, over the tokens that training saw at each position.
 */
export const decoderNormalized = defineObjective({
  name: "decoder-normalized",
  description: "A transformer spells the digits of the target's place in its range.",
  options: {
    ...sharedOptions,
    base: { ...baseOption, default: 2, search: { kind: "choice", values: [2, 4, 8, 10] } },
    digits: {
      type: "integer",
      default: 8,
      min: 1,
      max: 32,
      description: "How many digits.",
      search: { kind: "uniform", low: 4, high: 16, step: 1 },
    },
  },
  create: (options) => decoder(options, fixedPoint(options.base, options.digits)),
});

/**
 * The paper's Decoder[U]: {@link decoderNormalized} with the raw target spelt as a sign, an exponent and a
 * mantissa. With the defaults, magnitudes under 10⁻⁹ are spelt as zero, and 10¹⁰ or more is refused.
 */
export const decoderUnnormalized = defineObjective({
  name: "decoder-unnormalized",
  description: "A transformer spells the raw target in scientific notation.",
  options: {
    ...sharedOptions,
    base: baseOption,
    exponentDigits: {
      type: "integer",
      default: 1,
      min: 1,
      max: 7,
      description: "The digits of the exponent.",
    },
    mantissaDigits: {
      type: "integer",
      default: 5,
      min: 1,
      max: 24,
      description: "The digits of the mantissa.",
    },
  },
  create: (options) =>
    decoder(options, floatingPoint(options.base, options.exponentDigits, options.mantissaDigits)),
});
