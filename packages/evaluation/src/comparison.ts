/**
 * Methods against each other over many datasets: tiered ranks, gains, Elo ratings and paired changes.
 *
 * @module
 */
export type { Interval } from "./comparison/bootstrap.js";
export {
  type Comparison,
  type ComparisonOptions,
  compareMethods,
  type DatasetResult,
  type Standing,
} from "./comparison/compare.js";
export type { Rating } from "./comparison/elo.js";
export type { MissingRule } from "./comparison/grid.js";
export { mergeSources, type Source } from "./comparison/merge.js";
export type { PairedChange } from "./comparison/paired.js";
export { type Cell, type Run, type Score, summariseRuns } from "./comparison/scores.js";
export type { Measured, Outcome } from "./comparison/tiers.js";
