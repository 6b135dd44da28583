/** Each member's predictions for rows that neither its context nor its preprocessing has seen. */
import type { Estimate, Generator, Labelled, Warning } from "@quantab/core";
import { type Fold, makeFolds } from "@quantab/datasets/portable";
import { narrowSplit, type Selector } from "../context/columns.js";
import { type FitHost, unlessStopped } from "../host.js";
import { byClass, type Holdout, take } from "../rows.js";
import { answerEach, replacement } from "./ensemble.js";
import { budgetOf, passesOf } from "./passes.js";
import { bySharedPasses, NATIVE, type Settings } from "./pool.js";

export const FOLDS = 8;
export const FOLD_VIEWS = 2;

/** Shuffled, and stratified for classes. The rarest class may lower their number, to 2 at least. */
export function assignFolds({ targets, groups }: Labelled, classes: number, generator: Generator): Fold[] {
  const strata = classes > 0 ? targets : new Float64Array(targets.length);
  const sizes = [...byClass(strata.keys(), strata).values()].map((rows) => rows.length);
  const folds = Math.max(2, Math.min(FOLDS, ...sizes));
  return makeFolds({ rows: targets.length, folds, generator, strata, group: groups });
}

/** Columns are selected anew on each context, or the held rows' labels would reach their own predictions. */
export function foldSplits(rows: Labelled, folds: readonly Fold[], select: Selector): Holdout[] {
  return folds.map(({ train, validation }) =>
    narrowSplit({ context: take(rows, train), held: take(rows, validation) }, select),
  );
}

export interface Candidate {
  /** The default's, if the member failed. */
  readonly settings: Settings;
  /** For the splits' held rows, end to end. */
  readonly estimate: Estimate;
}

/** Goes member by member, so that those that are complete when the signal comes can be used. */
export async function predictOutOfFold(
  host: FitHost,
  pool: readonly Settings[],
  splits: readonly Holdout[],
  whole: Labelled,
): Promise<{ candidates: Candidate[]; warnings: Warning[] }> {
  const [candidates, warnings] = [[] as Candidate[], [] as Warning[]];
  const groups = bySharedPasses(pool);
  for (const [done, positions] of groups.entries()) {
    const members = positions.map((position) => pool[position]);
    const parts: Estimate[][] = [];
    try {
      budgetOf(host, passesOf(host, whole, members[0], FOLD_VIEWS), whole);
      for (const [fold, { context, held }] of splits.entries()) {
        host.report({ phase: "scoring the pool", fraction: (done + fold / splits.length) / groups.length });
        const group = { context, members, passes: passesOf(host, context, members[0], FOLD_VIEWS) };
        const work = answerEach(host, group, held.table, { spread: true, cached: 0 });
        const estimates = await unlessStopped(host.signal, host.runner.finishAsync(work, host.signal));
        if (!estimates) return { candidates: candidates.filter(Boolean), warnings };
        parts.push(estimates);
      }
    } catch (error) {
      warnings.push(replacement(error, members[0], `Member ${positions.join(" and ")} of the pool`));
    }
    for (const [i, position] of positions.entries()) {
      candidates[position] =
        parts.length < splits.length
          ? { settings: NATIVE, estimate: candidates[0].estimate }
          : { settings: members[i], estimate: joinEstimates(parts.map((part) => part[i])) };
    }
  }
  return { candidates, warnings };
}

export function joinValues(parts: readonly Float64Array[]): Float64Array {
  return Float64Array.from(parts.flatMap((part) => [...part]));
}

export function joinEstimates(parts: readonly Estimate[]): Estimate {
  const knots = parts.flatMap((part) => (part.knots ? [part.knots] : []));
  return {
    values: joinValues(parts.map(({ values }) => values)),
    ...(knots.length > 0 && { knots: joinValues(knots) }),
  };
}
