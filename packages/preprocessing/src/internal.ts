/** What Quantab's own packages share. No public promise: it may change in any release. */

export { describeClasses, holdsLabels, mentionClasses } from "./classes.js";
export { layoutOf } from "./encode.js";
export { type LabelledRows, readLabelled } from "./labelled.js";
export { rankDistance } from "./leaks.js";
export { asText } from "./levels.js";
export { type InferredTask, type Prepared, prepare } from "./prepare.js";
export { screen } from "./screen.js";
export { describeTarget, readClassTargets, readNumericTargets, type TargetRules } from "./target.js";
export { withoutTotals } from "./totals.js";
export { findWild } from "./wild.js";
