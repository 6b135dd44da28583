/** What `fit` needs to assemble a model. No public promise: it may change in any release. */
export { type Assembly, createAssembly } from "./assembly.js";
export { type Ensemble, partsOf, readModel } from "./file.js";
export { measureGaps } from "./gaps.js";
export { openModel } from "./load.js";
export { createModel, labelled } from "./model.js";
export { type EnsemblePredictor, openEnsemble } from "./predictor.js";
