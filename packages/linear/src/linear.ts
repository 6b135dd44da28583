import {
  defineEstimator,
  type EstimatorMethods,
  type FitContext,
  type Fitted,
  type Json,
  type Labelled,
  mean,
  type PluginFactory,
  UsageError,
} from "@quantab/core";
import {
  finishAsync,
  fitReaders,
  fitTargetScale,
  logLoss,
  meanFactor,
  multiply,
  type Problem,
  type Steps,
  solve,
  solvePath,
  squaredLoss,
  storeReaders,
  type TargetScale,
  toScores,
} from "@quantab/preprocessing/internal";
import { type Choices, DECLARATION, designOf, methodsOf, type OPTIONS, restore } from "./declaration.js";
import { fitTerms, withoutOpposed } from "./terms.js";

/** Under a logarithm, a prediction stops at e to this power times the largest training target. */
const HEADROOM = 0.25;

/**
 * Ridge regression for numbers, and multinomial logistic regression for classes:
 *
 *     minimise  Σ weight · ℓ(b + x W, y) + ½ penalty · ‖W‖²
 *
 * where ℓ is half the squared error or the log loss, and the rows' weights have mean 1. The penalty is scikit-learn's
 * `alpha` in `Ridge`, and 1 / `C` in `LogisticRegression`. The one that was used is `penalty` in the stored state.
 * A term whose weight goes against its column's direction is dropped, and the others are fitted again.
 *
 * @example await fit(rows, { target: "rating", backbone: linear({ penalty: 2 }) });
 */
export const linear: PluginFactory<typeof OPTIONS, EstimatorMethods> = /* @__PURE__ */ defineEstimator({
  ...DECLARATION,
  create: (choices) => ({ ...methodsOf(choices), fit: (context) => finishAsync(fit(choices, context)) }),
});

/** With a fixed penalty it needs no validation rows, and then holds none out. */
function* fit(choices: Choices, context: FitContext, terms = fitTerms(context.train.table)): Steps<Fitted> {
  const { train, validation, classes, signal } = context;
  const layout = { terms, readers: yield* fitReaders(train.table, classes) };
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
  const kept = withoutOpposed(train.table, terms, weights);
  if (kept.length < terms.length) return yield* fit(choices, context, kept);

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
