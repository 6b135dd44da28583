/** All of the plugin but its training. */
import type { EstimatorMethods } from "@quantab/core";
import { OPTIONS } from "./options.js";
import { restoreTrees } from "./predictor.js";

export const DECLARATION = {
  name: "trees",
  description: "Gradient-boosted trees on binned columns.",
  options: OPTIONS,
};

export const METHODS: Omit<EstimatorMethods, "fit"> = {
  tasks: ["regression", "classification"],
  weighted: true,
  needsValidation: true,
  restore: (stored, { schema }) => restoreTrees(stored, schema),
};
