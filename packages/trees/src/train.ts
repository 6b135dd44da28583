/** One fit: the encoder, the forest, and for a number its mean's correction and its spread. */
import {
  createGenerator,
  type FitContext,
  type Fitted,
  type Generator,
  KNOT_LEVELS,
  mean,
  quantileOfSorted,
  selectInputs,
  takeRows,
  UsageError,
} from "@quantab/core";
import { concatenate } from "@quantab/core/internal";
import { encode, fitEncoder } from "@quantab/preprocessing";
import {
  fitTargetScale,
  learnText,
  meanFactor,
  type TargetScale,
  toScores,
} from "@quantab/preprocessing/internal";
import { type BoostContext, boost, type Ending, type Examples } from "./boost.js";
import { BLOCK_ROWS, type Forest, openForest } from "./forest.js";
import type { TreeOptions } from "./options.js";
import { createPacer } from "./pacer.js";
import { restoreTrees } from "./predictor.js";
import { spreadOf, withScores } from "./spread.js";
import { storeTrees, type Trees } from "./stored.js";

/** The mean's correction and the spread are taken from at most this many rows of each part. */
const SAMPLE_ROWS = 8000;

const SPREAD_OPTIONS = {
  loss: "squared",
  rounds: 150,
  lr: 0.08,
  growth: "leafwise",
  leaves: 8,
  depth: 8,
  leafRows: 25,
  l2: 10,
  thresholds: "best",
  jitter: 1,
  rowShare: 0.7,
  columnShare: 1,
  nodeShare: 0.7,
  bins: 32,
} as const;

const ENDINGS: Record<Ending, string> = {
  rounds: 'all that "rounds" allows',
  patience: "those with the lowest validation loss",
  size: 'all that "maxNumbers" allows',
  signal: "all that there was time for",
};

/** Some rows, with the forest's scores. */
type Scored = Examples & { readonly scores: Float64Array };

export async function fitTrees(context: FitContext, options: TreeOptions): Promise<Fitted> {
  const { train, validation, classes } = context;
  checkUse(context, options);
  const generator = createGenerator(context.seed).fork("trees");
  const target = classes ? { offset: 0, scale: 1 } : fitTargetScale(train.targets, options.logarithm);
  const targets = toScores(train.targets, target);
  await learnText(train, classes, context.signal);
  const recipe = { recipe: "trees", maxLevels: options.maxLevels, logShift: target.shift } as const;
  const { encoder, inputs } = fitEncoder(train.table, train.targets, recipe, classes);
  const learnt = { inputs, targets, weights: train.weights };
  const judged = validation && {
    inputs: encode(validation.table, encoder),
    targets: toScores(validation.targets, target),
    weights: validation.weights,
  };

  const tellsError = judged && options.loss === "squared" && target.shift === undefined;
  const { forest, ending } = await boost(learnt, judged, options, {
    ...context,
    seed: generator.integer(2 ** 31),
    onRounds(rounds, loss) {
      const error = classes ? loss : target.scale * Math.sqrt(loss);
      context.report({ phase: "training", epoch: rounds, validationError: tellsError ? error : undefined });
    },
  });

  const corrects = target.shift !== undefined && options.loss === "squared";
  const spreads = options.spread && !classes;
  const samples: Scored[] = [];
  for (const part of corrects || spreads ? [learnt, judged] : [])
    if (part) samples.push(await scoreSample(part, forest, generator));
  const stored = storeTrees({
    ...{ encoder, forest, classes, target },
    factor: corrects ? factorOf(samples, target) : 1,
    spread: spreads
      ? await fitSpread(samples, options, { ...context, seed: generator.integer(2 ** 31) })
      : undefined,
  });

  const estimate = validation
    ? await restoreTrees(stored).estimateAsync(validation.table, { spread: true })
    : { values: new Float64Array() };
  const count = forest.sizes.length;
  const notes = [`${count} ${count === 1 ? "tree is" : "trees are"} kept: ${ENDINGS[ending]}.`];
  if (options.logarithm && !classes && target.shift === undefined)
    notes.push("No logarithm is taken, since the target is negative somewhere or positive nowhere.");
  return {
    ...stored,
    heldOut: { estimate, targets: validation?.targets ?? new Float64Array() },
    // More rows bear more trees.
    settled: { rounds: Math.max(1, Math.round(1.1 * count)), patience: 0 },
    notes,
    warnings: [],
  };
}

function checkUse({ validation, classes }: FitContext, { patience, loss }: TreeOptions): void {
  if (!validation && patience > 0) {
    const message = '"trees" needs validation rows to stop on. Give some, or set "patience" to 0.';
    throw new UsageError(message, { code: "bad_option", option: "patience" });
  }
  if (classes && loss !== "squared") {
    const message = `The trees loss "${loss}" is for numbers. Leave it out to predict classes.`;
    throw new UsageError(message, { code: "bad_option", option: "loss" });
  }
}

async function scoreSample(all: Examples, forest: Forest, generator: Generator): Promise<Scored> {
  const rows = generator.permutation(all.targets.length).slice(0, SAMPLE_ROWS).sort();
  const [score, pause] = [openForest(forest, all.inputs), createPacer()];
  const scores = new Float64Array(rows.length);
  for (let first = 0; first < rows.length; first += BLOCK_ROWS) {
    scores.set(score(selectInputs(all.inputs, rows.subarray(first, first + BLOCK_ROWS))), first);
    await pause();
  }
  const weights = all.weights && takeRows(all.weights, rows);
  return { inputs: selectInputs(all.inputs, rows), targets: takeRows(all.targets, rows), weights, scores };
}

/** Over training and validation rows alike. The latter alone would be too few for a heavy tail, and would flatter their own error. */
function factorOf(samples: readonly Scored[], target: TargetScale): number {
  const weights = concatenate(samples.map((part) => part.weights ?? part.targets.map(() => 1)));
  const [targets, scores] = [samples.map((part) => part.targets), samples.map((part) => part.scores)];
  return meanFactor(concatenate(targets), concatenate(scores), target, weights);
}

/**
 * It learns from the training rows' residuals, since the validation rows will calibrate it. Those are too small, so each
 * part's count in units of their own mean, and the validation rows say only when to stop and how wide the whole is.
 */
async function fitSpread(
  samples: readonly Scored[],
  options: TreeOptions,
  context: BoostContext,
): Promise<Trees["spread"]> {
  const parts = samples.map(({ inputs, targets, scores, weights }) => {
    const residuals = targets.map((target, row) => target - scores[row]);
    const unit = mean(residuals.map(Math.abs)) || 1;
    const roots = residuals.map((residual) => Math.sqrt(Math.abs(residual) / unit));
    // A direction binds the prediction, and not its spread.
    return {
      inputs: { ...withScores(inputs, scores), directions: undefined },
      targets: roots,
      weights,
      residuals,
    };
  });
  const patience = parts.length > 1 ? 20 : 0;
  const { forest } = await boost(parts[0], parts[1], { ...options, ...SPREAD_OPTIONS, patience }, context);
  const { inputs, residuals } = parts[parts.length - 1];
  const ratios = openForest(forest, inputs)(inputs).map((root, row) => residuals[row] / spreadOf(root));
  ratios.sort();
  return { forest, quantiles: KNOT_LEVELS.map((level) => quantileOfSorted(ratios, level)) };
}
