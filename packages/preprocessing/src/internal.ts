/** What Quantab's own packages share. No public promise: it may change in any release. */

export { findCopies } from "./copies.js";
export { findLeaks } from "./leaks.js";
export { describeTarget, readTarget } from "./target.js";
export { findWild } from "./wild.js";
