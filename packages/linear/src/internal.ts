export { readLinear } from "./declaration.js";
export { servedLinear } from "./served.js";
