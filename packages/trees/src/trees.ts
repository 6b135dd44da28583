import { defineEstimator } from "@quantab/core";
import { DECLARATION, METHODS } from "./declaration.js";
import { fitTrees } from "./train.js";

/**
 * Histogram gradient boosting (Friedman, 2001; Ke et al., 2017), for numbers and classes.
 *
 * @example await fit(rows, { target: "price", backbone: trees({ growth: "leafwise", leafRows: 20 }) });
 */
export const trees = defineEstimator({
  ...DECLARATION,
  create: (options) => ({ ...METHODS, fit: (context) => fitTrees(context, options) }),
});
