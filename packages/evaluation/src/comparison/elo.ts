/** Elo ratings as TabArena computes them. Axes: D datasets, S splits of one dataset, M methods. */
import type { Generator } from "@quantab/core";
import { drawCounts, type Interval, percentileInterval } from "./bootstrap.js";
import { fitStrengths } from "./bradley-terry.js";

/** A method's rating. A gap of 400 stands for odds of ten to one. */
export interface Rating {
  /** The fit to all datasets, shifted so that the baseline has 1000. */
  readonly elo: number;
  /** From 200 resamples of the datasets, each rated against the field's mean. */
  readonly eloInterval: Interval;
  /**
   * False if the games put no bound on the gap to the baseline, as when either is unbeaten. The size of that
   * gap then comes from the fit's penalty, and only its sign means anything.
   */
  readonly eloBounded: boolean;
  /**
   * False if the rating is unbounded, or if over 2.5% of the resamples put no bound on its gap to most of the
   * field, as happens with few datasets. The penalty then sets an end of the interval.
   */
  readonly eloIntervalBounded: boolean;
}

const ROUNDS = 200;

/** Rates the methods from their errors, [D][S][M]. `anchor` is the baseline's position. */
export function rateMethods(errors: readonly number[][][], anchor: number, generator: Generator): Rating[] {
  const games = errors.map(playDataset);
  const total = (counts: Int32Array): Float64Array => {
    const wins = new Float64Array(games[0].length);
    for (const [dataset, count] of counts.entries()) {
      if (count > 0)
        for (let pair = 0; pair < wins.length; pair++) wins[pair] += count * games[dataset][pair];
    }
    return wins;
  };
  const wins = total(new Int32Array(games.length).fill(1));
  const strengths = fitStrengths(wins);
  const methods = strengths.length;
  const resampled = Array.from({ length: ROUNDS }, () => {
    const drawn = total(drawCounts(games.length, generator));
    const fitted = fitStrengths(drawn);
    // Groups that are bound together do not interleave, so one that holds most of the field holds its median.
    const group = boundTo(fitted.indexOf(fitted.toSorted()[methods >> 1]), drawn, methods);
    return { fitted, field: group.size > methods / 2 ? group : undefined };
  });

  const anchored = boundTo(anchor, wins, methods);
  const toElo = (strength: number): number => 1000 + 400 * (strength - strengths[anchor]);
  return Array.from(strengths, (strength, method) => {
    const [low, high] = percentileInterval(resampled.map(({ fitted }) => fitted[method]));
    const loose = resampled.filter(({ field }) => !field?.has(method)).length;
    return {
      elo: toElo(strength),
      eloInterval: [toElo(Math.min(low, strength)), toElo(Math.max(high, strength))],
      eloBounded: anchored.has(method),
      eloIntervalBounded: anchored.has(method) && loose <= 0.025 * ROUNDS,
    };
  });
}

/**
 * [M, M]. Each pair plays once in each split, only equal errors draw, and a dataset's games weigh 1 in all.
 */
function playDataset(splits: readonly number[][]): Float64Array {
  const methods = splits[0].length;
  const wins = new Float64Array(methods * methods);
  for (const errors of splits) {
    for (let a = 0; a < methods; a++) {
      for (let b = 0; b < methods; b++) {
        wins[a * methods + b] += (1 + Math.sign(errors[b] - errors[a])) / 2 / splits.length;
      }
    }
  }
  return wins;
}

/** The methods whose gap to `start` is finite without a penalty: chains of wins join them to it both ways. */
function boundTo(start: number, wins: Float64Array, methods: number): Set<number> {
  const below = reachable(start, methods, (a, b) => wins[a * methods + b] > 0);
  const above = reachable(start, methods, (a, b) => wins[b * methods + a] > 0);
  return new Set([...below].filter((method) => above.has(method)));
}

/** The methods that a chain of `leads` joins to `start`. */
function reachable(
  start: number,
  methods: number,
  leads: (from: number, to: number) => boolean,
): Set<number> {
  const found = new Set([start]);
  for (const from of found) for (let to = 0; to < methods; to++) if (leads(from, to)) found.add(to);
  return found;
}
