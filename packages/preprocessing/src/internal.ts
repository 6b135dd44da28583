/** What Quantab's own packages share. No public promise: it may change in any release. */

export { describeTarget, readTarget } from "./target.js";
