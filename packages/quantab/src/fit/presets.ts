/** What each preset trains, and how much of it for a table of a given size. */
import { adaqr } from "@quantab/adaqr";
import { mlp } from "@quantab/backbones";
import { createGenerator, mean } from "@quantab/core";
import { adamw, muon } from "@quantab/optimizers";
import { packRecipes, resolveRecipe } from "@quantab/training";
import type { Candidate } from "@quantab/training/internal";
import type { Chosen } from "./choices.js";
import { DESIGNS, type Design } from "./designs.js";
import type { Prepared } from "./prepare.js";

export interface Plan {
  /** How many folds to make when the user gives no validation rows; 1 holds out a fifth. */
  readonly folds: number;
  readonly candidates: readonly Candidate[];
  /** The model drops its lightest members until it has no more weights than this, or only one member. */
  readonly mostWeights: number;
}

interface Budget {
  /** How many designs train when there is one split, and how many on each of several folds. */
  readonly members: { readonly single: number; readonly folded: number };
  readonly folds: number;
  /** Tables with more rows hold out a fifth, not folds. */
  readonly mostFoldedRows: number;
  /** Past the last design the list starts again, with new seeds and widths times this. */
  readonly widening: number;
  readonly mostWeights: number;
}

const BUDGETS = {
  fast: { members: { single: 4, folded: 3 }, folds: 3, mostFoldedRows: 2000, widening: 1, mostWeights: 1e6 },
  default: {
    members: { single: 24, folded: 8 },
    folds: 5,
    mostFoldedRows: 5000,
    widening: 1,
    mostWeights: 2e6,
  },
  best: {
    members: { single: 42, folded: 16 },
    folds: 8,
    mostFoldedRows: 20_000,
    widening: 1.5,
    mostWeights: 1e7,
  },
} satisfies Record<string, Budget>;

/** Every member is judged this many times, however many steps it takes. */
const EPOCHS = 25;
const PATIENCE = 10;
/** Embeddings shrink on a wide table, so that the first layer has at most about this many inputs. */
const MOST_INPUTS = 512;
/** A logarithm is taken of the target plus this share of its mean, so that zeros stay near the other values. */
const LOG_SHIFT = 0.05;

/** What a pack's members are sized by. */
interface Size {
  /** The rows that one network learns from. */
  readonly rows: number;
  readonly columns: number;
  readonly logShift?: number;
}

export function planOf(chosen: Chosen, { train, validation, times }: Prepared, seed: number): Plan {
  if (chosen.backbone || chosen.preset === "paper") return singlePlan(chosen, seed);
  const budget: Budget = BUDGETS[chosen.preset];
  const { targets, table } = train;
  // Copies teach nothing new, so they count for nothing in a budget.
  const rows = train.groups?.filter((first, row) => first < 0 || first === row).length ?? table.rows;
  const folds = !validation && !times && rows <= budget.mostFoldedRows ? budget.folds : 1;
  const size = {
    rows: validation ? rows : rows * (1 - 1 / (folds > 1 ? folds : 5)),
    columns: table.columns.length,
    logShift:
      chosen.objective || targets.some((target) => target < 0) ? undefined : LOG_SHIFT * mean(targets),
  };
  const candidates = Array.from(
    { length: budget.members[folds > 1 ? "folded" : "single"] },
    (_, position) => {
      const widening = position < DESIGNS.length ? 1 : budget.widening;
      return candidateOf(DESIGNS[position % DESIGNS.length], widening, size, chosen);
    },
  );
  return { folds, candidates, mostWeights: budget.mostWeights };
}

/** One network, or the backbone's own pack, trained until it stalls. */
function singlePlan(chosen: Chosen, seed: number): Plan {
  const { preset, backbone = mlp(), objective = adaqr(), optimizer = muon(), training } = chosen;
  const recipes = packRecipes(
    { backbone, objective, optimizer, training },
    createGenerator(seed).fork("pack"),
  );
  const { pack } = backbone;
  const encoder: Candidate["encoder"] =
    preset === "paper" ? { recipe: "paper", binaryAsCategory: !!pack } : { recipe: "practical" };
  const matchesMean = preset !== "paper" && aimsAtMean(chosen);
  return { folds: 1, candidates: [{ recipes, pack, encoder, matchesMean }], mostWeights: Infinity };
}

function candidateOf(
  design: Design,
  widening: number,
  { rows, columns, logShift }: Size,
  chosen: Chosen,
): Candidate {
  const { backbone, length = 1 } = design;
  const { muonLr, ...adam } = { beta2: 0.99, scaleLrFactor: 6, ...design.optimizer };
  // Steps and batches both grow, so that a large table still gets several passes.
  const epochSteps = Math.ceil((300 * (Math.max(rows, 50) / 300) ** 0.42 * length) / EPOCHS);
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
  return {
    recipes: [recipe],
    encoder: { recipe: "practical", ...design.encoder },
    offersLast: true,
    matchesMean: aimsAtMean(chosen),
  };
}

/** An objective of the user's that has no distribution may aim at something else, as "mae" does at the median. */
function aimsAtMean({ objective }: Chosen): boolean {
  return !objective || objective.distribution !== undefined;
}
