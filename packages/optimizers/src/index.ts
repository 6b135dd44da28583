/**
 * The built-in update rules.
 *
 * @module
 */
import type { HasDefinition, OptimizerMethods } from "@quantab/core";
import { adamw } from "./adamw.js";
import { muon } from "./muon.js";

export { adamw, muon };

/** Every built-in optimizer. */
export const optimizers: readonly HasDefinition<OptimizerMethods>[] = [muon, adamw];
