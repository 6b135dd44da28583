import { mix } from "@quantab/tensor/internal";

/** Seeded random numbers on the host. The same seed gives the same numbers everywhere. */
export interface Generator {
  /** Uniform between `low` and `high`; by default in [0, 1). */
  uniform(low?: number, high?: number): number;
  /** Standard normal. */
  normal(): number;
  /** One of 0, 1, …, count − 1. */
  integer(count: number): number;
  /** 0, 1, …, count − 1 in a random order. */
  permutation(count: number): Int32Array;
  /** A generator that depends on this one's seed and the label, and not on what has been drawn. */
  fork(label: string | number): Generator;
}

/** A generator for a seed: Doty-Humphrey's small fast counting generator, with 128 bits of state. */
export function createGenerator(seed: number | string): Generator {
  const path = String(seed);
  const state = new Int32Array([1, 2, 3, 4]);
  for (let i = 0; i < path.length; i++) {
    for (let word = 0; word < 3; word++) state[word] = mix(state[word] + path.charCodeAt(i) + word);
  }
  const next = (): number => {
    const result = (state[0] + state[1] + state[3]++) | 0;
    state[0] = state[1] ^ (state[1] >>> 9);
    state[1] = state[2] + (state[2] << 3);
    state[2] = ((state[2] << 21) | (state[2] >>> 11)) + result;
    return (result >>> 0) / 2 ** 32;
  };
  for (let i = 0; i < 12; i++) next();
  const integer = (count: number): number => Math.floor(next() * count);
  return {
    integer,
    uniform: (low = 0, high = 1) => low + (high - low) * next(),
    normal: () => Math.sqrt(-2 * Math.log(1 - next())) * Math.cos(2 * Math.PI * next()),
    permutation(count) {
      const order = new Int32Array(count);
      for (let i = 0; i < count; i++) {
        const j = integer(i + 1);
        order[i] = order[j];
        order[j] = i;
      }
      return order;
    },
    fork: (label) => createGenerator(`${path}/${label}`),
  };
}
