/** What `fit` needs to assemble a model. No public promise: it may change in any release. */
export { type Assembly, createAssembly } from "./assembly.js";
export { createModel, labelled } from "./create-model.js";
export { driftOfColumns } from "./drift.js";
export { type Contents, type Ensemble, partsOf, readModel } from "./file.js";
export { measureGaps } from "./gaps.js";
export { knotReader } from "./knots.js";
export { openModel } from "./load.js";
export { restoreNetworks } from "./networks.js";
export { type EnsemblePredictor, openEnsemble } from "./predictor.js";
