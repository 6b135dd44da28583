/**
 * Conformance checks for plugins. Each function lists named checks for any test runner, and every built-in
 * plugin passes them.
 *
 * @module
 */
export { backboneChecks } from "./backbone.js";
export type { Check } from "./check.js";
export { estimatorChecks } from "./estimator.js";
export { loaderChecks } from "./loader.js";
export { objectiveChecks } from "./objective.js";
export { optimizerChecks } from "./optimizer.js";
