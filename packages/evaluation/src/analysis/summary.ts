/** Several seeds' trajectories as the paper shows them: Figure 2 and Table 3 of Rudenko et al. */
import { deviation, mean, UsageError } from "@quantab/core";
import { type Measured, type Outcome, outcomeAgainst } from "../comparison/tiers.js";
import type { NoiseAgreement } from "./noise.js";
import type { Stopping, Trajectory, UncertaintyCurve } from "./trajectory.js";

/** Stopping by cohort against stopping once, over seeds. */
export interface CohortGain {
  /** The reduction in the mean test RMSE. Positive is better. */
  readonly gainPercent: number;
  /** The standard error of that gain, paired by seed; null with one seed. */
  readonly standardErrorPercent: number | null;
  /** By the paper's rule, whose margin is the deviation of ordinary early stopping. */
  readonly outcome: Outcome;
  /** The mean epoch of each cohort. */
  readonly epochs: readonly number[];
}

/** Whether one stopping epoch suits rows of every uncertainty. It is plain JSON. */
export interface StoppingSummary extends Measured {
  /**
   * How many fits it covers. `error` and `deviation` are those of their test RMSE under ordinary early
   * stopping.
   */
  readonly seeds: number;
  /** The mean epoch of the lowest validation error. */
  readonly bestEpoch: number;
  /** For each number of cohorts: those by uncertainty, and the random control. */
  readonly cohorts: readonly {
    readonly count: number;
    readonly uncertainty: CohortGain;
    readonly random: CohortGain;
  }[];
  /** Up to two epochs before the best and two after, averaged over seeds. */
  readonly curves: readonly UncertaintyCurve[];
}

/** One method on one dataset, seen by the uncertainty of its rows. */
export interface Analysis {
  /** The dataset's name. */
  readonly dataset: string;
  /** The method's name. */
  readonly method: string;
  /** Where each row's uncertainty came from, in a few words. */
  readonly reference: string;
  /** Over all seeds. */
  readonly stopping: StoppingSummary;
  /** The first seed's estimate of the noise against the reference, if its objective makes one. */
  readonly noise: NoiseAgreement | null;
}

/** Averages fits that were recorded on the same rows, with the same numbers of cohorts. */
export function summariseTrajectories(trajectories: readonly Trajectory[]): StoppingSummary {
  if (trajectories.length === 0)
    throw new UsageError("There is no trajectory to summarise.", { code: "no_seeds" });
  const seeds = trajectories.length;
  const errors = trajectories.map((trajectory) => trajectory.global.error);
  const global = { error: mean(errors), deviation: seeds > 1 ? deviation(errors, 1) : 0 };
  const gainOf = (stoppings: readonly Stopping[]): CohortGain => {
    const gains = stoppings.map(({ error }, seed) => (100 * (errors[seed] - error)) / (global.error || 1));
    return {
      gainPercent: mean(gains),
      standardErrorPercent: seeds > 1 ? deviation(gains, 1) / Math.sqrt(seeds) : null,
      outcome: outcomeAgainst(global, mean(stoppings.map((stopping) => stopping.error))),
      epochs: meanOfLists(stoppings.map((stopping) => stopping.epochs)),
    };
  };
  return {
    ...global,
    seeds,
    bestEpoch: mean(trajectories.map((trajectory) => trajectory.global.epochs[0])),
    cohorts: trajectories[0].cohorts.map(({ uncertainty }, position) => ({
      count: uncertainty.epochs.length,
      uncertainty: gainOf(trajectories.map((trajectory) => trajectory.cohorts[position].uncertainty)),
      random: gainOf(trajectories.map((trajectory) => trajectory.cohorts[position].random)),
    })),
    curves: averageCurves(trajectories),
  };
}

/** Early in a fit every row is far from its best, so the curves reach at most halfway back to the start. */
function averageCurves(trajectories: readonly Trajectory[]): UncertaintyCurve[] {
  const reach = Math.min(...trajectories.map(({ global }) => global.epochs[0])) / 2;
  const all = trajectories.flatMap((trajectory) => trajectory.curves);
  const shared = trajectories[0].curves.flatMap(({ offset }) => {
    const lists = all.filter((curve) => curve.offset === offset).map((curve) => curve.changes);
    return lists.length === trajectories.length ? [{ offset, changes: meanOfLists(lists) }] : [];
  });
  return [
    ...shared.filter(({ offset }) => offset < 0 && -offset <= reach).slice(0, 2),
    ...shared.filter(({ offset }) => offset > 0 && offset <= Math.max(reach, 2)).slice(-2),
  ];
}

function meanOfLists(lists: readonly (readonly number[])[]): number[] {
  return lists[0].map((_, position) => mean(lists.map((list) => list[position])));
}
