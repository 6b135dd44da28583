/** What `fit` drives. No public promise: it may change in any release. */
export { type Chosen, choose, TRAINED_PLUGINS } from "./choices.js";
export { type Fresh, fitModel } from "./fit-model.js";
export { loneChoices, type Portfolio, portfolioOf } from "./presets.js";
