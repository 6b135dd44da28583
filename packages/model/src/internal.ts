/** What `fit` needs to assemble a model. No public promise: it may change in any release. */
export { storeEnsemble } from "./ensemble.js";
export type { Contents } from "./file.js";
export { readModel } from "./file.js";
export { measureGaps } from "./gaps.js";
export { labelled } from "./labelled.js";
export { openModel, openPredictors } from "./load.js";
export { createModel } from "./model.js";
export { ensemblePredictor } from "./predictor.js";
