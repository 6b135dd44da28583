export { LAST_CODE } from "./bins.js";
export { compactTrees } from "./compact.js";
export type { Forest } from "./forest.js";
export { servedTrees } from "./served.js";
export { LEAST_ROOT } from "./spread.js";
export { readTrees } from "./stored.js";
