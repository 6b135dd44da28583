/**
 * Gradient-boosted trees, as an estimator. They train on an engine's kernel where it has one, and predict in plain
 * TypeScript.
 *
 * @module
 */
export { trees } from "./trees.js";
