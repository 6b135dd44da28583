/** What Quantab's own packages share. No public promise: it may change in any release. */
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
