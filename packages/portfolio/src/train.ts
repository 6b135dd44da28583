/** Trains every candidate on every fold, side by side on the engine's threads. */
import { isQuantabError, QuantabError, type Warning } from "@quantab/core";
import { concurrently } from "@quantab/training/internal";
import { lanesFor } from "./lanes.js";
import type { FitEnvironment, FoldRows, Learnt, MemberContext } from "./member.js";
import type { Candidate } from "./presets.js";

/** One of a candidate's models, on each fold in turn. */
export interface Offer {
  /** The candidate's. */
  readonly position: number;
  readonly folds: readonly Learnt[];
}

/** One candidate on one fold. */
interface Run {
  readonly candidate: Candidate;
  readonly position: number;
  readonly fold: number;
  state: "waiting" | "running" | "ended";
  /** The share of its cost. */
  spent: number;
  learnt?: Learnt[];
  failure?: unknown;
}

/** How long a member may go on after its signal, before the others go on without it. */
const GRACE_MS = 2000;

/**
 * Gives the candidates that were trained on all folds. If the signal leaves none, it gives those that came furthest,
 * with the leading folds that they reached. A candidate that fails costs a warning, unless all do.
 */
export async function trainAll(
  candidates: readonly Candidate[],
  folds: readonly FoldRows[],
  environment: FitEnvironment,
): Promise<{ offers: Offer[]; warnings: Warning[]; cutShort: boolean }> {
  const { seed } = environment;
  const deadline = performance.now() + (environment.timeLimitMs ?? Infinity);
  const runs = candidates.flatMap((candidate, position) =>
    folds.map((_, fold): Run => ({ candidate, position, fold, state: "waiting", spent: 0 })),
  );
  const { lanes, threads } = lanesFor(runs.length, folds[0].train.table, environment);
  const queue = runs.toSorted((a, b) => Number(!a.candidate.listed) - Number(!b.candidate.listed));
  const cost = runs.reduce((total, { candidate }) => total + candidate.cost, 0);
  let lowest = Infinity;
  let cutShort = false;
  // An error in the user's own callback is no member's failure, and ends the fit.
  const fatal = new Set<unknown>();
  const raise = (error: unknown): never => {
    fatal.add(error);
    throw error;
  };
  const report: FitEnvironment["report"] = (progress) => {
    try {
      environment.report(progress);
    } catch (error) {
      raise(error);
    }
  };

  const contextOf = (run: Run): MemberContext => {
    const share = run.candidate.listed ? lanes / runs.filter(({ state }) => state === "waiting").length : 1;
    const timeLimitMs =
      deadline < Infinity ? Math.max(0, deadline - performance.now()) * Math.min(1, share) : undefined;
    const own = new AbortController();
    if (timeLimitMs !== undefined && share < 1)
      setTimeout(() => own.abort(), Math.min(timeLimitMs, 2 ** 31 - 1)).unref?.();
    return {
      ...{ ...environment, timeLimitMs, report },
      signal: AbortSignal.any([own.signal, ...(environment.signal ? [environment.signal] : [])]),
      key: runs.length > 1 ? `${seed}/${run.position}/${run.fold}` : seed,
      threads,
      inspect: async (predict) => environment.inspect?.(predict).catch(raise),
      onEpoch(epoch, error, spent) {
        run.spent = spent;
        // Folds differ in their rows, so only the first one's errors are compared.
        if (run.fold === 0) lowest = Math.min(lowest, error);
        const done = runs.reduce((total, each) => total + each.spent * each.candidate.cost, 0);
        const fraction = cost < Infinity ? Math.min(1, done / cost) : undefined;
        report({ phase: "training", epoch, fraction, validationError: lowest < Infinity ? lowest : error });
      },
    };
  };

  await concurrently(queue, lanes, async (run) => {
    const earlier = runs.filter(({ position, fold }) => position === run.position && fold < run.fold);
    // However late it is, some member starts, so that there is a model.
    const late =
      environment.signal?.aborted && runs.some(({ state, learnt }) => learnt || state === "running");
    try {
      if (late || earlier.some(({ failure }) => failure)) return;
      const context = contextOf(run);
      run.state = "running";
      const hasRivals = (): boolean =>
        runs.some(
          ({ position, state, learnt }) => position !== run.position && (learnt || state === "waiting"),
        );
      run.learnt = await unlessOverdue(
        run.candidate.learn(folds[run.fold], context),
        context.signal,
        hasRivals,
      ).finally(() => {
        cutShort ||= !!context.signal?.aborted;
      });
    } catch (error) {
      if (fatal.has(error)) throw error;
      run.failure = error ?? new Error("It threw nothing.");
    } finally {
      Object.assign(run, { state: "ended", spent: 1 });
    }
  });

  const reached = candidates.map((_, position) => {
    const own = runs.filter((run) => run.position === position);
    const end = own.findIndex(({ learnt }) => !learnt);
    return own.slice(0, end < 0 ? own.length : end).map(({ learnt = [] }) => learnt);
  });
  const most = Math.max(...reached.map(({ length }) => length));
  if (most === 0) throw runs.find(({ failure }) => failure)?.failure ?? environment.signal?.reason;
  // On a fold where a candidate made fewer offers, its first stands in.
  const offers = reached.flatMap((own, position) =>
    Array.from({ length: own.length < most ? 0 : Math.max(...own.map(({ length }) => length)) }, (_, i) => ({
      position,
      folds: own.map((models) => models[i] ?? models[0]),
    })),
  );
  return { offers, warnings: [...divergences(runs), ...losses(runs, offers)], cutShort };
}

/** Gives up on work that ignores its signal, provided that something else can take its place. */
function unlessOverdue<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
  hasRivals: () => boolean,
): Promise<Result> {
  return new Promise((resolve, reject) => {
    let timer: ReturnType<typeof setInterval> | undefined;
    const end = (): void => {
      clearInterval(timer);
      signal?.removeEventListener("abort", watch);
    };
    const watch = (): void => {
      timer = setInterval(() => {
        if (!hasRivals()) return;
        end();
        reject(new QuantabError("It ran out of time.", { code: "out_of_time" }));
      }, GRACE_MS);
    };
    if (signal?.aborted) watch();
    else signal?.addEventListener("abort", watch);
    work.then(resolve, reject).finally(end);
  });
}

const hasDiverged = (cause: unknown): boolean => (cause as Warning | undefined)?.code === "diverged";

function divergences(runs: readonly Run[]): Warning[] {
  const found = runs.flatMap(({ failure, learnt }) =>
    [failure, ...(learnt?.[0].warnings ?? [])].filter(hasDiverged),
  );
  if (runs.length === 1 || found.length === 0) return found as Warning[];
  const message = `${found.length} of ${runs.length} networks diverged; only their earlier epochs count.`;
  return [{ code: "diverged", message }];
}

/** A warning for each candidate that failed, and for each that the user listed and that did not get through. */
function losses(runs: readonly Run[], offers: readonly Offer[]): Warning[] {
  const lost = new Map<number, Warning>();
  for (const { candidate, position, failure, learnt } of runs) {
    const isOut = !offers.some((offer) => offer.position === position);
    const isNamed = candidate.listed ? isOut || failure : failure && !hasDiverged(failure);
    if (learnt || !isNamed || lost.has(position)) continue;
    const cause = failure ? String((failure as Error).message ?? failure) : "It ran out of time.";
    const message = `The member "${candidate.name}" ${isOut ? "is left out" : "lacks some folds"}. ${cause}`;
    const details = {
      member: position,
      cause: isQuantabError(failure) ? failure.code : failure ? "error" : "out_of_time",
    };
    lost.set(position, { code: "member_failed", message, details });
  }
  return [...lost.values()];
}
