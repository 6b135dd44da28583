/** Trains a portfolio's candidates within their share of the time, and weighs them. */
import type { Warning } from "@quantab/core";
import type { FitEnvironment, FoldRows } from "./member.js";
import type { Candidate, Portfolio } from "./presets.js";
import type { Selection } from "./select.js";
import { type Offer, trainAll } from "./train.js";

/** The shares of a time limit that the search may take before a refit, and where it would never end by itself. */
const SHARES = { beforeRefit: 0.65, endless: 0.9 };
const LONGEST_MS = 2 ** 31 - 1;

export interface Found {
  readonly candidates: readonly Candidate[];
  readonly offers: readonly Offer[];
  readonly selection: Selection;
  readonly warnings: Warning[];
  /** Whether the portfolio's own candidates were stopped before their end. */
  readonly cutShort: boolean;
}

export async function search(
  { candidates: first, more, refits }: Portfolio,
  folds: readonly FoldRows[],
  environment: FitEnvironment,
  select: (offers: readonly Offer[]) => Selection,
): Promise<Found> {
  const share = refits ? SHARES.beforeRefit : more ? SHARES.endless : 1;
  const timeLimitMs = environment.timeLimitMs && share * environment.timeLimitMs;
  const deadline = performance.now() + (timeLimitMs ?? 0);
  const own = new AbortController();
  const timer = timeLimitMs && setTimeout(() => own.abort(), Math.min(timeLimitMs, LONGEST_MS));
  const signal = AbortSignal.any([own.signal, ...(environment.signal ? [environment.signal] : [])]);
  try {
    const trained = await trainAll(first, folds, { ...environment, signal, timeLimitMs });
    let { offers, warnings } = trained;
    const [candidates, cutShort] = [[...first], trained.cutShort || signal.aborted];
    let selection = select(offers);
    for (let round = 1; more && timeLimitMs && !signal.aborted; round++) {
      const [drawn, before] = [more(round), candidates.length];
      const found = await trainAll(drawn, folds, {
        ...{ ...environment, signal, seed: environment.seed + round },
        timeLimitMs: Math.max(0, deadline - performance.now()),
        report: (progress) =>
          environment.report({
            ...progress,
            fraction: Math.min(1, 1 - (deadline - performance.now()) / timeLimitMs),
          }),
      });
      candidates.push(...drawn);
      // Offers that have no share are let go, so that memory does not grow with the time.
      offers = [
        ...offers.filter(({ position }, i) => selection.shares[i] > 0 || candidates[position].listed),
        ...found.offers
          .filter((offer) => offer.folds.length === folds.length)
          .map((offer) => ({ ...offer, position: before + offer.position })),
      ];
      selection = select(offers);
    }
    return { candidates, offers, selection, warnings, cutShort };
  } finally {
    clearTimeout(timer);
  }
}
