import { defineEstimator, UsageError } from "@quantab/core";
import { DECLARATION, methodsOf } from "./declaration.js";

/** `linear` without its solver, for a page that only serves a model. */
export const servedLinear = /* @__PURE__ */ defineEstimator({
  ...DECLARATION,
  create: (choices) => ({
    ...methodsOf(choices),
    fit: () =>
      Promise.reject(new UsageError('To train, take "linear" from @quantab/linear.', { code: "bad_plugin" })),
  }),
});
