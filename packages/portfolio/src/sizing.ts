/** Fits a design to the size of a table. */
import { mlp } from "@quantab/backbones";
import { linear } from "@quantab/linear";
import { adamw, muon } from "@quantab/optimizers";
import { resolveRecipe } from "@quantab/training";
import { trees } from "@quantab/trees";
import type { Budget } from "./budgets.js";
import type { Chosen } from "./choices.js";
import type { Design } from "./designs.js";
import type { EstimatorDesign } from "./estimator-designs.js";
import type { Member } from "./member.js";
import { presetMember } from "./members/estimator.js";
import { networkMember } from "./members/network.js";

/** Every network is judged this many times, however many steps it takes. */
const EPOCHS = 25;
const PATIENCE = 10;
/** Embeddings shrink on a wide table, so that the first layer has at most about this many inputs. */
const MOST_INPUTS = 512;
/** In rows times scores for each: past these, the linear model would take too long, and trees too much memory. */
const MOST_SCORES = { linear: 300_000, trees: 5e6 };
/** Trees grow for at most about this many visits to a cell, but for no fewer than 300 rounds. */
const MOST_VISITS = 2e10;

/** What members are sized by. */
export interface Size {
  /** The rows that one member learns from. */
  readonly rows: number;
  readonly columns: number;
  /** The scores of a row: one, or one for each of more than two classes. */
  readonly outputs: number;
  readonly clocks?: readonly number[];
  /** Where a logarithm of the target can be taken, what is added first. */
  readonly logShift?: number;
  /** Whether a refit follows, which would train a network once for each of its offers. */
  readonly refits: boolean;
}

/** Steps and batches both grow, so that a large table still gets several passes. */
function stepsOf(rows: number): number {
  return 300 * (Math.max(rows, 50) / 300) ** 0.42;
}

/** Nothing, if the design does not suit the table. */
export function sizedEstimator(design: EstimatorDesign, budget: Budget, size: Size): Member[] {
  const { label, logarithm = false } = design;
  const { rows, columns, outputs, logShift } = size;
  if (logarithm && logShift === undefined) return [];
  if (rows * outputs > MOST_SCORES[design.trees ? "trees" : "linear"]) return [];
  const estimator = design.trees
    ? trees({
        ...{ spread: false, ...design.trees, logarithm },
        lr: Math.min(0.3, design.trees.lr * budget.pace * Math.max(1, rows / 10_000) ** 0.3),
        rounds: Math.min(
          3000,
          Math.max(300, Math.ceil(MOST_VISITS / budget.pace / (rows * columns * outputs))),
        ),
        // On a small table the search of the bins, and not the rows, takes the time.
        bins: Math.min(design.trees.bins ?? 127, Math.max(32, Math.round(rows / 16 / Math.sqrt(outputs)))),
        maxNumbers: budget.mostWeights / 4,
      })
    : linear({ logarithm, tolerance: 3e-4, iterations: 100 });
  return [presetMember(estimator, label, stepsOf(rows) / 2)];
}

export function sizedNetwork(
  design: Design,
  widening: number,
  { rows, columns, clocks, logShift, refits }: Size,
  chosen: Chosen,
): Member {
  const { backbone, length = 1 } = design;
  const { muonLr, ...adam } = { beta2: 0.99, scaleLrFactor: 6, ...design.optimizer };
  const epochSteps = Math.ceil((stepsOf(rows) * length) / EPOCHS);
  const batchSize = rows < 1500 ? 64 : rows < 6000 ? 128 : rows < 100_000 ? 256 : 512;
  const embeddingSize = Math.min(backbone.embeddingSize ?? 1, Math.floor(MOST_INPUTS / columns));
  const recipe = resolveRecipe({
    backbone: mlp({
      ...backbone,
      width: backbone.width * widening,
      ...(backbone.embedding && (embeddingSize > 1 ? { embeddingSize } : { embedding: "none" })),
    }),
    objective: chosen.objective ?? design.objective(),
    optimizer: chosen.optimizer ?? (muonLr ? muon({ ...adam, muonLr }) : adamw(adam)),
    training: {
      ...{ batchSize, epochSteps, epochs: EPOCHS, patience: PATIENCE, clipNorm: 0 },
      averageSteps: 1.5 * epochSteps,
      cooldown: design.coolsDown ? 0.5 : 0,
      ...chosen.training,
    },
    logShift: design.logarithm ? logShift : undefined,
  });
  return networkMember({
    recipes: [recipe],
    encoder: { recipe: "practical", clocks, ...design.encoder },
    offersLast: !refits,
    // An objective of the user's that has no distribution may aim at something else, as "mae" does at the median.
    matchesMean: chosen.objective ? !!chosen.objective.distribution : !recipe.objective.task,
  });
}
