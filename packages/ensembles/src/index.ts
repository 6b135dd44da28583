/**
 * Reducers: ways to weigh an ensemble's members by their predictions for held-out rows.
 *
 * @module
 */

export { type GuardOptions, guardedGreedy } from "./guarded.js";
export {
  bestSingle,
  blend,
  type ErrorOf,
  type GreedyOptions,
  greedy,
  greedyRounds,
  uniform,
} from "./reducers.js";
