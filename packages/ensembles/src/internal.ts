/** What Quantab's own packages share. No public promise: it may change in any release. */
export { baggedGreedy } from "./bagged.js";
export { blendEstimates } from "./estimates.js";
export { type Allowance, thinned } from "./thinning.js";
