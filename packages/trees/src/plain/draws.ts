import { mix, uniformAt } from "@quantab/tensor/internal";

/** Where draws are used. Each search for a split has three sites of its own, from `searches` up. */
export const SITES = { rows: 0, columns: 1, channels: 2, signs: 3, searches: 4 } as const;

/** The random numbers of one round. */
export interface Draws {
  uniform(site: number, position: number): number;
  /** `count` of 0, 1, …, from − 1, in a random order. */
  sample(site: number, count: number, from: number): Int32Array;
}

export function createDraws(seed: number, round: number): Draws {
  const key = mix((seed + round) | 0);
  return {
    uniform: (site, position) => uniformAt(key, site, position),
    sample(site, count, from) {
      const order = new Int32Array(from).map((_, i) => i);
      for (let i = 0; i < count; i++) {
        const j = i + Math.floor(uniformAt(key, site, i) * (from - i));
        [order[i], order[j]] = [order[j], order[i]];
      }
      return order.subarray(0, count);
    },
  };
}
