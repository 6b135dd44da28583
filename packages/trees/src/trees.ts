import { defineEstimator } from "@quantab/core";
import { OPTIONS } from "./options.js";
import { restoreTrees } from "./predictor.js";
import { fitTrees } from "./train.js";

/**
 * Histogram gradient boosting (Friedman, 2001; Ke et al., 2017), for numbers and classes.
 *
 * @example await fit(rows, { target: "price", backbone: trees({ growth: "leafwise", leafRows: 20 }) });
 */
export const trees = defineEstimator({
  name: "trees",
  description: "Gradient-boosted trees on binned columns.",
  options: OPTIONS,
  create: (options) => ({
    tasks: ["regression", "classification"],
    weighted: true,
    needsValidation: true,
    fit: (context) => fitTrees(context, options),
    restore: (stored, { schema }) => restoreTrees(stored, schema),
  }),
});
