/**
 * Reducers: ways to weigh an ensemble's members by their predictions for held-out rows.
 *
 * @module
 */
export { bestSingle, blend, type ErrorOf, type GreedyOptions, greedy, uniform } from "./reducers.js";
