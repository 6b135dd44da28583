/** The steps and words of the commands that the playground shares. Nothing needs Node. No public promise. */
export { browserEngine } from "./browser-engine.js";
export { columnsOf, predictions, rowsOf } from "./cli/answers.js";
export { describeClasses, describeDropped, SEEN, TITLES } from "./cli/describe.js";
export { figure } from "./cli/print.js";
export { type FreshModel, readRows, readTables } from "./fit/fit.js";
export type { FitOptions } from "./fit/options.js";
