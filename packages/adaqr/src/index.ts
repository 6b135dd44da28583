/**
 * Adaptive quantile regression, from "Revisiting Tabular Deep Regression" (Rudenko et al., arXiv:2610.13909).
 * "The paper" in these pages is that one.
 *
 * @module
 */
import type { HasDefinition, ObjectiveMethods } from "@quantab/core";
import { adaqr, adaqrScaleReg } from "./adaptive.js";
import { adaqrGlobalSigma } from "./global-sigma.js";

export { adaqr, adaqrGlobalSigma, adaqrScaleReg };

/** Every objective in this package. */
export const adaqrObjectives: readonly HasDefinition<ObjectiveMethods<unknown>>[] = [
  adaqr,
  adaqrScaleReg,
  adaqrGlobalSigma,
];
