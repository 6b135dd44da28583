/**
 * The objectives that "Revisiting Tabular Deep Regression" (Rudenko et al., arXiv:2610.13909) compares.
 * "The paper" in these pages is that one. Its own objective is in `@quantab/adaqr`.
 *
 * @module
 */
import type { HasDefinition, ObjectiveMethods } from "@quantab/core";
import { huber, mae, mse } from "./pointwise.js";
import { quantile } from "./quantile.js";

export { huber, mae, mse, quantile };

/** Every objective in this package. */
export const objectives: readonly HasDefinition<ObjectiveMethods<unknown>>[] = [mse, mae, huber, quantile];
