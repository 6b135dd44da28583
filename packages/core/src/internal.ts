/** What Quantab's own packages share. No public promise: it may change in any release. */

export { nameRows } from "./errors.js";
export {
  type Ensemble,
  feedRows,
  fromScaled,
  type Member,
  type Network,
  toScaled,
  traceForward,
  traceWeights,
} from "./network.js";
export { describeSearch, flawOfSearch } from "./search.js";
