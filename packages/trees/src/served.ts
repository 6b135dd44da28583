import { defineEstimator, UsageError } from "@quantab/core";
import { DECLARATION, METHODS } from "./declaration.js";

/** `trees` without its training, which would add a tenth to a page that only serves a model. */
export const servedTrees = /* @__PURE__ */ defineEstimator({
  ...DECLARATION,
  create: () => ({
    ...METHODS,
    fit: () =>
      Promise.reject(new UsageError('To train, take "trees" from @quantab/trees.', { code: "bad_plugin" })),
  }),
});
