export { compactTrees } from "./compact.js";
export { servedTrees } from "./served.js";
