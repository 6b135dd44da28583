/** What Quantab's own packages share. No public promise: it may change in any release. */

export { nameRows } from "./errors.js";
export { concatenate } from "./inputs.js";
export { joinLabelled, sampleRows, takeLabelled } from "./labelled.js";
export {
  type Correction,
  corrected,
  feedRows,
  fromScaled,
  type Network,
  type Networks,
  toScaled,
  traceBackbone,
  traceForward,
  traceWeights,
  type WeightedNetwork,
} from "./network.js";
export { roundToStep } from "./rounding.js";
export { describeSearch, flawOfSearch } from "./search.js";
export { unitOf, weightedMean } from "./statistics.js";
