/** What `fit` needs to assemble a model. No public promise: it may change in any release. */
export { storeEnsemble } from "./ensemble.js";
export type { Contents } from "./file.js";
export { readModel } from "./file.js";
export { labelled } from "./labelled.js";
export { openModel } from "./load.js";
export { ensemblePredictor } from "./predictor.js";
