/** What `quantab` needs to analyse a run and to read results. No public promise: it may change in any release. */

export { checkAnalysis } from "./analysis/options.js";
export { type RunAnalysis, watchFit } from "./analysis/watch.js";
export { studyFiles } from "./folder.js";
export { readResults, readStudyResults } from "./results/results.js";
