/**
 * The objectives that "Revisiting Tabular Deep Regression" (Rudenko et al., arXiv:2610.13909) compares, two
 * deviances, and three for classes. "The paper" in these pages is that one. Its own objective is in `@quantab/adaqr`.
 *
 * @module
 */
import type { HasDefinition, ObjectiveMethods } from "@quantab/core";
import { hardBinning, hlGaussian, softBinning, softmaxMse } from "./binning.js";
import { brier, crossEntropy, focal } from "./classification.js";
import { decoderNormalized, decoderUnnormalized } from "./decoder/decoder.js";
import { poisson, tweedie } from "./deviance.js";
import { garMae, garMse } from "./gar.js";
import { jointEndToEnd } from "./joint-end-to-end.js";
import { betaNll, mdn, nll } from "./likelihood.js";
import { huber, mae, mse } from "./pointwise.js";
import { quantile } from "./quantile.js";
import { ordinalEntropy, rotReg } from "./representation.js";

export type { Support } from "./bins.js";
export type { TokenRange } from "./decoder/vocabulary.js";
export {
  betaNll,
  brier,
  crossEntropy,
  decoderNormalized,
  decoderUnnormalized,
  focal,
  garMae,
  garMse,
  hardBinning,
  hlGaussian,
  huber,
  jointEndToEnd,
  mae,
  mdn,
  mse,
  nll,
  ordinalEntropy,
  poisson,
  quantile,
  rotReg,
  softBinning,
  softmaxMse,
  tweedie,
};

/** Every objective in this package. */
export const objectives: readonly HasDefinition<ObjectiveMethods<unknown>>[] = [
  mse,
  mae,
  huber,
  hardBinning,
  softBinning,
  hlGaussian,
  jointEndToEnd,
  softmaxMse,
  quantile,
  nll,
  betaNll,
  mdn,
  decoderNormalized,
  decoderUnnormalized,
  garMae,
  garMse,
  ordinalEntropy,
  rotReg,
  poisson,
  tweedie,
  crossEntropy,
  focal,
  brier,
];
