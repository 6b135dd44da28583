/** What each preset trains, and how much of it for a table of a given size. */
import { adaqr } from "@quantab/adaqr";
import { mlp } from "@quantab/backbones";
import { createGenerator, mean, type Task } from "@quantab/core";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import { crossEntropy } from "@quantab/objectives";
import { adamw, muon } from "@quantab/optimizers";
import type { Prepared } from "@quantab/preprocessing/internal";
import { type Choices, packRecipes, resolveRecipe } from "@quantab/training";
import type { Chosen, ChosenMember } from "./choices.js";
import { CLASS_DESIGNS } from "./class-designs.js";
import { DESIGNS, type Design } from "./designs.js";
import type { Member } from "./member.js";
import { constantMember } from "./members/constant.js";
import { estimatorMember } from "./members/estimator.js";
import { type NetworkDesign, networkMember } from "./members/network.js";

/** What a fit will try. */
export interface Portfolio {
  /** In order of worth, which is the order in which they train. */
  readonly candidates: readonly Candidate[];
  /** How many folds to make when the user gives no validation rows. 1 holds out a fifth, and 0 leaves it to the member. */
  readonly folds: number;
  /** The model drops its lightest members until it has no more weights than this, or only one member. */
  readonly mostWeights: number;
  /** Whether estimates stand as a published method gives them, with no stop at zero and no scaling of probabilities. */
  readonly literal: boolean;
  /** Whether the selected members learn again from all rows, unless the user says. */
  readonly refits: boolean;
}

export interface Candidate extends Member {
  /** The user listed it. So it trains first, gets its share of a time limit, and is reported whatever becomes of it. */
  readonly listed?: boolean;
}

interface Budget {
  /** How many designs train when there is one split, and how many on each of several folds. */
  readonly members: { readonly single: number; readonly folded: number };
  readonly folds: number;
  /** How many splits there are with a time. */
  readonly forwardSplits: number;
  /** Tables with more rows hold out a fifth, not folds. */
  readonly mostFoldedRows: number;
  /** Past the last design the list starts again, with new seeds and widths times this. */
  readonly widening: number;
  readonly mostWeights: number;
}

const BUDGETS = {
  fast: {
    members: { single: 4, folded: 3 },
    folds: 3,
    forwardSplits: 1,
    mostFoldedRows: 2000,
    widening: 1,
    mostWeights: 1e6,
  },
  default: {
    members: { single: 24, folded: 8 },
    folds: 5,
    forwardSplits: 2,
    mostFoldedRows: 5000,
    widening: 1,
    mostWeights: 2e6,
  },
  best: {
    members: { single: 42, folded: 16 },
    folds: 8,
    forwardSplits: 2,
    mostFoldedRows: 20_000,
    widening: 1.5,
    mostWeights: 1e7,
  },
  paper: {
    members: { single: 1, folded: 1 },
    folds: 1,
    forwardSplits: 1,
    mostFoldedRows: 0,
    widening: 1,
    mostWeights: Infinity,
  },
} satisfies Record<string, Budget>;

/** The pack's designs, a lone network's objective, and whether the target is a quantity. */
const BY_TASK = {
  regression: { designs: DESIGNS, objective: adaqr, hasMean: true },
  classification: { designs: CLASS_DESIGNS, objective: crossEntropy, hasMean: false },
};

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
  readonly clocks?: readonly number[];
  readonly logShift?: number;
}

/** The one place that knows the kinds of member. From here on they are all alike. */
export function portfolioOf(chosen: Chosen, prepared: Prepared<LearningTask>, seed: number): Portfolio {
  const { train, validation, times, groups, task } = prepared;
  const { preset, estimator, members } = chosen;
  const { designs, hasMean } = BY_TASK[task.name];
  const alone = (member: Member, folds: number, literal = true): Portfolio => ({
    candidates: [member],
    folds,
    mostWeights: Infinity,
    literal,
    refits: !!times && !literal,
  });
  if (hasMean && train.targets.every((value) => value === train.targets[0])) return alone(constantMember, 0);
  // Left to itself an estimator holds out random rows, which would leak across times and groups.
  if (estimator && !estimator.needsValidation)
    return alone(estimatorMember(estimator, true), times || groups ? 1 : 0);
  const literal = preset === "paper";
  if (chosen.backbone) return alone(memberOf(chosen, preset, task.name, seed), 1, literal);

  const budget: Budget = BUDGETS[preset];
  // Copies teach nothing new, so they count for nothing in a budget.
  const rows = train.groups?.filter((first, row) => first < 0 || first === row).length ?? train.table.rows;
  const folds = times
    ? budget.forwardSplits
    : !validation && rows <= budget.mostFoldedRows
      ? budget.folds
      : 1;
  const size = {
    rows: validation ? rows : rows * (1 - 1 / (folds > 1 && !times ? folds : 5)),
    columns: train.table.columns.length,
    clocks: prepared.clocks,
    logShift:
      chosen.objective || train.targets.some((target) => target < 0)
        ? undefined
        : LOG_SHIFT * mean(train.targets),
  };
  const ofPreset = (_: unknown, position: number): Member => {
    if (preset === "paper") return memberOf(chosen, preset, task.name, seed);
    const widening = position < designs.length ? 1 : budget.widening;
    return networkMember(sized(designs[position % designs.length], widening, size, chosen));
  };
  const candidates = (members ?? [estimator ? chosen : "preset"]).flatMap((member): Candidate[] =>
    member === "preset"
      ? Array.from({ length: budget.members[folds > 1 ? "folded" : "single"] }, ofPreset)
      : [{ ...memberOf(member, preset, task.name, seed), listed: true }],
  );
  const refits = !literal && !validation && (!!times || (folds === 1 && preset !== "fast"));
  return { candidates, folds, mostWeights: members ? Infinity : budget.mostWeights, literal, refits };
}

/** The plugins of a network that the user chose, with the paper's for those left out. */
export function loneChoices(chosen: ChosenMember, task: Task): Choices {
  const { backbone = mlp(), objective = BY_TASK[task].objective(), optimizer = muon(), training } = chosen;
  return { backbone, objective, optimizer, training };
}

/** An estimator; or one network, or the backbone's own pack, trained until it stalls. */
function memberOf(chosen: ChosenMember, preset: Chosen["preset"], task: Task, seed: number): Member {
  if (chosen.estimator) return estimatorMember(chosen.estimator, false);
  const choices = loneChoices(chosen, task);
  const { pack } = choices.backbone;
  return networkMember({
    recipes: packRecipes(choices, createGenerator(seed).fork("pack")),
    pack,
    encoder: preset === "paper" ? { recipe: "paper", binaryAsCategory: !!pack } : { recipe: "practical" },
    matchesMean: preset !== "paper" && choices.objective.distribution !== undefined,
  });
}

function sized(
  design: Design,
  widening: number,
  { rows, columns, clocks, logShift }: Size,
  chosen: Chosen,
): NetworkDesign {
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
    encoder: { recipe: "practical", clocks, ...design.encoder },
    offersLast: true,
    // An objective of the user's that has no distribution may aim at something else, as "mae" does at the median.
    matchesMean: chosen.objective ? !!chosen.objective.distribution : !recipe.objective.task,
  };
}
