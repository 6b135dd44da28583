import {
  defineEstimator,
  type Estimate,
  type EstimatorMethods,
  type FitContext,
  type Fitted,
  type Json,
  type Labelled,
  mean,
  type PluginFactory,
  type Predictor,
  type Stored,
  type Table,
  UsageError,
  type ValuesOf,
} from "@quantab/core";
import {
  blocksOf,
  type Design,
  finish,
  finishAsync,
  fitReaders,
  fitTargetScale,
  fromScore,
  logLoss,
  meanFactor,
  multiply,
  outputsOf,
  type Problem,
  probabilitiesOf,
  type Reader,
  restoreReaders,
  type Steps,
  solve,
  solvePath,
  squaredLoss,
  storeReaders,
  type TargetScale,
  toScores,
  widthsOf,
} from "@quantab/preprocessing/internal";
import * as z from "zod/mini";
import { fitTerms, parseTerms, type Term, termBlocks } from "./terms.js";

const OPTIONS = {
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

/** Under a logarithm, a prediction stops at e to this power times the largest training target. */
const HEADROOM = 0.25;

type Choices = ValuesOf<typeof OPTIONS>;

/** What turns a table into the design matrix. */
interface Layout {
  readonly terms: readonly Term[];
  readonly readers: readonly Reader[];
}

/**
 * Ridge regression for numbers, and multinomial logistic regression for classes:
 *
 *     minimise  Σ weight · ℓ(b + x W, y) + ½ penalty · ‖W‖²
 *
 * where ℓ is half the squared error or the log loss, and the rows' weights have mean 1. The penalty is scikit-learn's
 * `alpha` in `Ridge`, and 1 / `C` in `LogisticRegression`. The one that was used is `penalty` in the stored state.
 *
 * @example await fit(rows, { target: "rating", backbone: linear({ penalty: 2 }) });
 */
export const linear: PluginFactory<typeof OPTIONS, EstimatorMethods> = /* @__PURE__ */ defineEstimator({
  name: "linear",
  description: "Ridge or logistic regression on numbers, trends, categories and n-grams of text.",
  options: OPTIONS,
  create: (choices) => ({
    tasks: ["regression", "classification"],
    weighted: true,
    needsValidation: true,
    fit: (context) => finishAsync(fit(choices, context)),
    restore: (stored) => predictorOf(restore(choices, stored)),
  }),
});

function* designOf(table: Table, { terms, readers }: Layout, choices: Choices): Steps<Design> {
  const blocks = termBlocks(table, terms, choices.numberScale);
  for (const reader of readers) blocks.push(...(yield* blocksOf(table, reader, choices.textScale)));
  return { rows: table.rows, blocks };
}

/** With a fixed penalty it needs no validation rows, and then holds none out. */
function* fit(choices: Choices, { train, validation, classes, signal }: FitContext): Steps<Fitted> {
  const layout = { terms: fitTerms(train.table), readers: yield* fitReaders(train.table, classes) };
  const scaling = classes > 0 ? { offset: 0, scale: 1 } : fitTargetScale(train.targets, choices.logarithm);
  function* problemOf({ table, targets, weights }: Labelled): Steps<Problem> {
    const unit = weights ? mean(weights) : 1;
    const shares = weights?.map((weight) => weight / unit);
    const loss =
      classes > 0 ? logLoss(targets, classes, shares) : squaredLoss(toScores(targets, scaling), 1, shares);
    return { design: yield* designOf(table, layout, choices), loss };
  }
  const effort = { ...choices, signal, patience: 2 };
  const problem = yield* problemOf(train);
  let { penalty } = choices;
  let weights: Float64Array;
  if (penalty > 0) weights = yield* solve(problem, penalty, effort);
  else if (validation)
    ({ penalty, weights } = yield* solvePath(problem, yield* problemOf(validation), effort));
  else throw new UsageError('"linear" needs validation rows, or a penalty above 0.', { code: "bad_option" });

  const text = storeReaders(layout.readers);
  const K = problem.loss.outputs;
  const exponent = scaling.shift === undefined ? undefined : exponentOf(problem, weights, train, scaling);
  const stored = {
    state: {
      penalty,
      classes,
      scaling,
      exponent,
      terms: layout.terms,
      readers: text.state,
    } as unknown as Json,
    tensors: {
      ...text.tensors,
      weights: { shape: [weights.length / K, K], data: Float32Array.from(weights) },
    },
  };
  const estimate = validation
    ? yield* restore(choices, stored)(validation.table)
    : { values: new Float64Array() };
  return {
    ...stored,
    heldOut: { estimate, targets: validation?.targets ?? new Float64Array() },
    settled: { penalty },
    notes: [],
    warnings: [],
  };
}

/** What undoes a logarithm: the factor that makes the mean right, and the highest score, so that none explodes. */
function exponentOf(
  { design }: Problem,
  weights: Float64Array,
  train: Labelled,
  scaling: TargetScale,
): { factor: number; most: number } {
  const targets = toScores(train.targets, scaling);
  const most = targets.reduce((a, b) => Math.max(a, b)) + HEADROOM / scaling.scale;
  const scores = multiply(design, weights, 1).map((score) => Math.min(score, most));
  return { factor: meanFactor(targets, scores, scaling, train.weights), most };
}

function restore(choices: Choices, { state, tensors }: Stored): (table: Table) => Steps<Estimate> {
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
  return function* (table) {
    const scores = multiply(yield* designOf(table, layout, choices), weights, K);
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
