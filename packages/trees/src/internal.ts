export { servedTrees } from "./served.js";
