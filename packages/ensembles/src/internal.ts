/** What Quantab's own packages share. No public promise: it may change in any release. */
export { blendEstimates } from "./estimates.js";
