/** Trains a plan's networks, selects among them, and gathers the held-out estimates that calibrate the result. */
import { createGenerator, type Estimate, KNOT_LEVELS, type Stored, type Warning } from "@quantab/core";
import { concatenate, type Ensemble, takeLabelled, weightedMean } from "@quantab/core/internal";
import { blend, guardedGreedy } from "@quantab/ensembles";
import { rmse } from "@quantab/evaluation";
import type { MemberSummary } from "@quantab/model";
import { ensemblePredictor, storeEnsemble } from "@quantab/model/internal";
import type { Recipe } from "@quantab/training";
import {
  type Entrant,
  type PortfolioContext,
  type TableSplit,
  trainPortfolio,
} from "@quantab/training/internal";
import type { Learnt } from "./learnt.js";
import type { Prepared } from "./prepare.js";
import type { Plan } from "./presets.js";
import { splitRows } from "./splits.js";

/** More held-out rows than this would take time and hardly move a quantile. */
const MOST_CALIBRATION_ROWS = 10_000;
/** A member with less than this part of the largest share is not worth its time and bytes. */
const LEAST_SHARE = 0.05;

export async function fitNetworks(
  prepared: Prepared,
  plan: Plan,
  nonNegative: boolean,
  context: PortfolioContext,
): Promise<Learnt> {
  const { splits: allSplits, description } = splitRows(prepared, plan.folds, context.seed);
  const { entrants, diverged } = await trainPortfolio(plan.candidates, allSplits, context);
  context.report({ phase: "calibrating", fraction: 1 });
  const splits = allSplits.slice(0, entrants[0].runs.length);
  const targets = concatenate(splits.map(({ validation }) => validation.targets));
  const weights =
    splits[0].validation.weights && concatenate(splits.map(({ validation }) => validation.weights ?? []));

  const predictions = entrants.map(({ runs }) => concatenate(runs.map((run) => run.predictions)));
  const generator = createGenerator(context.seed).fork("selection");
  const shares = prune(
    guardedGreedy(predictions, targets, { weights, generator }),
    entrants,
    plan.mostWeights,
  );
  const ensembleOf = (folds: readonly number[]): Ensemble => assemble(entrants, shares, folds, nonNegative);

  const estimates: Estimate[] = [];
  const calibrationTargets: Float64Array[] = [];
  for (const [fold, { validation }] of splits.entries()) {
    const order = createGenerator(context.seed).fork("calibration").permutation(validation.targets.length);
    const sample = takeLabelled(
      validation,
      order.subarray(0, Math.ceil(MOST_CALIBRATION_ROWS / splits.length)),
    );
    const predictor = ensemblePredictor(ensembleOf([fold]), context.engine);
    estimates.push(await predictor.estimateAsync(sample.table, { spread: true }).finally(predictor.dispose));
    calibrationTargets.push(sample.targets);
  }
  const knots = concatenate(estimates.map(({ knots }) => knots ?? []));
  const values = concatenate(estimates.map(({ values }) => values));

  const blended = blend(predictions, shares).map((value) => (nonNegative ? Math.max(0, value) : value));
  const lead = entrants[shares.indexOf(Math.max(...shares))];
  return {
    ...storeEnsemble(ensembleOf([...splits.keys()])),
    heldOut: {
      estimate: { values, knots: knots.length === values.length * KNOT_LEVELS.length ? knots : undefined },
      targets: concatenate(calibrationTargets),
    },
    summary: {
      heldOut: splits.length < allSplits.length ? `${splits.length} of ${description}` : description,
      heldOutRows: targets.length,
      validationError: rmse(blended, targets, weights),
      baselineError: rmse(concatenate(splits.map(meanPredictions)), targets, weights),
      curve: lead.runs[0].curve,
      members: entrants.flatMap((entrant, i) =>
        shares[i] > 0 ? summarise(entrant, plan, shares[i], rmse(predictions[i], targets, weights)) : [],
      ),
      notes: [],
    },
    warnings: divergences(entrants, diverged, plan.candidates.length * allSplits.length),
  };
}

/** Drops the lightest entrants, until the rest are worth their place and fit the plan's size. */
function prune(shares: readonly number[], entrants: readonly Entrant[], mostWeights: number): number[] {
  const kept = shares.map(() => 0);
  const heaviest = [...shares.keys()].sort((i, j) => shares[j] - shares[i]);
  let size = 0;
  for (const i of heaviest) {
    const tensors = entrants[i].runs.flatMap(({ picks }) =>
      picks.flatMap(({ weights }) => Object.values(weights)),
    );
    size += tensors.reduce((total, { data }) => total + data.length, 0);
    if (i !== heaviest[0] && (size > mostWeights || shares[i] < LEAST_SHARE * shares[heaviest[0]])) break;
    kept[i] = shares[i];
  }
  const total = kept.reduce((sum, share) => sum + share);
  return kept.map((share) => share / total);
}

/** The selected entrants' snapshots from some folds, which count equally. */
function assemble(
  entrants: readonly Entrant[],
  shares: readonly number[],
  folds: readonly number[],
  nonNegative: boolean,
): Ensemble {
  const encoders: Stored[] = [];
  const members = entrants.flatMap(({ runs }, i) =>
    (shares[i] > 0 ? folds : []).flatMap((fold) => {
      const { encoder, picks, correction } = runs[fold];
      if (!encoders.includes(encoder)) encoders.push(encoder);
      return picks.map(({ snapshot: { network }, weights, share }) => ({
        network,
        weights,
        correction,
        encoder: encoders.indexOf(encoder),
        share: (shares[i] * share) / folds.length,
      }));
    }),
  );
  return { encoders, members, offset: 0, nonNegative };
}

function summarise(
  { position, runs: [{ picks }] }: Entrant,
  plan: Plan,
  share: number,
  error: number,
): MemberSummary[] {
  const { recipes, pack } = plan.candidates[position];
  return picks.map((pick) => ({
    label: labelOf(recipes[pick.member]),
    position: pack ? pick.member : position,
    share: share * pick.share,
    epoch: pick.snapshot.epoch,
    error: pack ? pick.snapshot.error : error,
  }));
}

function labelOf({ backbone, objective, logShift }: Recipe): string {
  const [own] = (backbone.given.configurations as (typeof backbone.given)[] | undefined) ?? [backbone.given];
  const settings = Object.entries(own ?? {}).map(
    ([name, value]) => `${name} ${typeof value === "number" ? Number(value.toPrecision(3)) : value}`,
  );
  return `${objective.name}${logShift === undefined ? "" : " of the logarithm"} on ${[backbone.name, ...settings].join(", ")}`;
}

function divergences(entrants: readonly Entrant[], lost: number, runs: number): Warning[] {
  const warnings = entrants.flatMap((entrant) => entrant.runs.flatMap((run) => run.warnings));
  const count = lost + warnings.length;
  if (runs === 1 || count === 0) return warnings;
  return [
    { code: "diverged", message: `${count} of ${runs} networks diverged; only their earlier epochs count.` },
  ];
}

function meanPredictions({ train: { targets, weights }, validation }: TableSplit): Float64Array {
  return new Float64Array(validation.targets.length).fill(weightedMean(targets, weights));
}
