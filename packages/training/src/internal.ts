/** What Quantab's own packages share. No public promise: it may change in any release. */
export { concurrently } from "./concurrently.js";
export { allFinite, divergedError } from "./contender.js";
export { findCorrection } from "./correction.js";
export { predictWith } from "./forward.js";
export { clip } from "./step.js";
