/** What a fit will try, for a preset and a table of a given size. */
import { adaqr } from "@quantab/adaqr";
import { mlp } from "@quantab/backbones";
import { createGenerator, mean, type Task } from "@quantab/core";
import type { Allowance } from "@quantab/ensembles/internal";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import { crossEntropy } from "@quantab/objectives";
import { muon } from "@quantab/optimizers";
import { directionOf, type Prepared } from "@quantab/preprocessing/internal";
import { type Choices, packRecipes } from "@quantab/training";
import { BUDGETS } from "./budgets.js";
import type { Chosen, ChosenMember } from "./choices.js";
import { CLASS_DESIGNS } from "./class-designs.js";
import { DESIGNS } from "./designs.js";
import { drawNetwork, drawTrees } from "./drawn-designs.js";
import { aimedDesigns, aimedEstimator, aimedEstimators } from "./estimands.js";
import { CLASS_ESTIMATORS, type EstimatorDesign, NUMBER_ESTIMATORS } from "./estimator-designs.js";
import type { Member } from "./member.js";
import { constantMember } from "./members/constant.js";
import { estimatorMember } from "./members/estimator.js";
import { networkMember } from "./members/network.js";
import { timeless } from "./members/timeless.js";
import { checkMonotone, isMonotone } from "./monotone.js";
import { type Size, sizedEstimator, sizedNetwork } from "./sizing.js";

export interface Portfolio {
  /** In order of worth, which is the order in which they train. */
  readonly candidates: readonly Candidate[];
  /** Further candidates, a few for each round, for as long as a time limit lasts. */
  readonly more?: (round: number) => Candidate[];
  /** How many folds to make when the user gives no validation rows. 1 holds out a fifth, and 0 leaves it to the member. */
  readonly folds: number;
  /** The model drops its lightest members until it has no more weights than this, or only one member. */
  readonly mostWeights: number;
  /** With these the model is thinned and rounded. It is kept whole where the user or a paper has named its members. */
  readonly allowances?: readonly Allowance[];
  /** Whether estimates stand as a published method gives them, with no stop at zero and no scaling of probabilities. */
  readonly literal: boolean;
  /** Whether the selected members learn again from all rows. */
  readonly refits: boolean;
}

export interface Candidate extends Member {
  /** The user listed it. So it trains first, gets its share of a time limit, and is reported whatever becomes of it. */
  readonly listed?: boolean;
}

/** The designs, a lone network's objective, and whether the target is a quantity. */
const BY_TASK = {
  regression: { designs: DESIGNS, estimators: NUMBER_ESTIMATORS, objective: adaqr, hasMean: true },
  classification: {
    designs: CLASS_DESIGNS,
    estimators: CLASS_ESTIMATORS,
    objective: crossEntropy,
    hasMean: false,
  },
};

/** A logarithm is taken of the target plus this share of its mean, so that zeros stay near the other values. */
const LOG_SHIFT = 0.05;

/** The one place that knows the kinds of member. From here on they are all alike. */
export function portfolioOf(chosen: Chosen, prepared: Prepared<LearningTask>, seed: number): Portfolio {
  const { train, validation, times, groups, task, clocks } = prepared;
  const { preset, estimator, members } = chosen;
  const isPaper = preset === "paper";
  const isDirected = train.table.columns.some(directionOf);
  if (isDirected) checkMonotone(chosen);
  const alone = (member: Member, folds: number, literal = true): Portfolio => ({
    ...{ candidates: [member], folds, mostWeights: Infinity, literal },
    refits: chosen.refit ?? (!!times && !isPaper),
  });
  const { hasMean } = BY_TASK[task.name];
  if (hasMean && train.targets.every((value) => value === train.targets[0]))
    return { ...alone(constantMember, 0), refits: false };
  // Left to itself an estimator holds out random rows, which would leak across times and groups.
  if (estimator && !estimator.needsValidation)
    return alone(estimatorMember(estimator, true, chosen.precision), times || groups ? 1 : 0);
  if (chosen.backbone) return alone(memberOf(chosen, chosen, task, seed), 1, isPaper);

  const budget = BUDGETS[preset];
  // Copies teach nothing new, so they count for nothing in a budget.
  const rows = train.groups?.filter((first, row) => first < 0 || first === row).length ?? train.table.rows;
  const folded =
    validation || times ? undefined : budget.folds.find(({ mostRows }) => rows <= mostRows)?.count;
  const refits = chosen.refit ?? !(isPaper || validation || folded);
  const classes = task.classes?.length ?? 0;
  const takesLogarithm = !chosen.objective && !train.targets.some((target) => target < 0);
  const size = {
    ...{ clocks, refits, columns: train.table.columns.length, outputs: classes > 2 ? classes : 1 },
    rows: validation ? rows : rows * (1 - 1 / (folded ?? 5)),
    logShift: takesLogarithm ? LOG_SHIFT * mean(train.targets) : undefined,
  };
  const count = budget.networks[validation ? "validated" : folded || times ? "folded" : "split"];
  // Networks take the places of the trees and linear models that the user's choice leaves out.
  const further = !validation && (chosen.objective || chosen.optimizer) ? budget.estimators : 0;
  const own = presetMembers(chosen, task, size, count + further, seed, isDirected);
  const candidates =
    clocks && prepared.isUnderAYear && !isPaper
      ? own.candidates.flatMap((member) => [member, timeless(member, clocks)])
      : own.candidates;
  const entries = members ?? [estimator ? chosen : "preset"];
  return {
    candidates: entries.flatMap((member): readonly Candidate[] =>
      member === "preset" ? candidates : [{ ...memberOf(member, chosen, task, seed), listed: true }],
    ),
    more: budget.searches && entries.includes("preset") ? own.more : undefined,
    folds: folded ?? (times ? budget.forwardSplits : 1),
    ...{ mostWeights: members ? Infinity : budget.mostWeights, literal: isPaper, refits },
    allowances: members || estimator ? undefined : budget.allowances,
  };
}

/** A preset's own members. An objective or an optimizer of the user's leaves only the networks, which can take it. */
function presetMembers(
  chosen: Chosen,
  task: LearningTask,
  size: Size,
  count: number,
  seed: number,
  isDirected: boolean,
): Pick<Portfolio, "candidates" | "more"> {
  if (chosen.preset === "paper") return { candidates: [memberOf(chosen, chosen, task, seed)] };
  const [budget, own] = [BUDGETS[chosen.preset], BY_TASK[task.name]];
  const takesLogarithm = size.logShift !== undefined;
  const estimators = aimedEstimators(own.estimators, budget.estimators, takesLogarithm, task.estimand);
  const designs = aimedDesigns(own.designs, task.estimand).filter(
    ({ manyClasses, objective }) =>
      (!manyClasses || size.outputs > 1) && (!isDirected || isMonotone(objective())),
  );
  const other = (design?: EstimatorDesign): Member[] =>
    design && !chosen.objective && !chosen.optimizer ? sizedEstimator(design, budget, size) : [];
  const network = (position: number): Member =>
    sizedNetwork(
      designs[position % designs.length],
      position < designs.length ? 1 : budget.widening,
      size,
      chosen,
    );
  return {
    // By turns, so that a short time limit gets some of each kind.
    candidates: Array.from({ length: Math.max(count, estimators.length) }, (_, position) => [
      ...other(estimators[position]),
      ...(position < count ? [network(position)] : []),
    ]).flat(),
    more(round) {
      const generator = createGenerator(seed).fork(`search ${round}`);
      return [0, 1].flatMap(() => [
        ...other(drawTrees(generator, own.hasMean && takesLogarithm)),
        sizedNetwork(drawNetwork(generator, designs), 1, size, chosen),
      ]);
    },
  };
}

/** The plugins of a network that the user chose, with the paper's for those left out. */
export function loneChoices(chosen: ChosenMember, task: Task): Choices {
  const { backbone = mlp(), objective = BY_TASK[task].objective(), optimizer = muon(), training } = chosen;
  return { backbone, objective, optimizer, training };
}

/** An estimator; or one network, or the backbone's own pack, trained until it stalls. */
function memberOf(
  chosen: ChosenMember,
  { preset, precision }: Chosen,
  task: LearningTask,
  seed: number,
): Member {
  if (chosen.estimator)
    return estimatorMember(aimedEstimator(chosen.estimator, task.estimand), false, precision);
  const choices = loneChoices(chosen, task.name);
  const { pack } = choices.backbone;
  return networkMember({
    recipes: packRecipes(choices, createGenerator(seed).fork("pack")),
    pack,
    encoder: preset === "paper" ? { recipe: "paper", binaryAsCategory: !!pack } : { recipe: "practical" },
    matchesMean: preset !== "paper" && choices.objective.distribution !== undefined,
  });
}
