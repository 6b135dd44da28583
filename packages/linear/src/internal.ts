export { servedLinear } from "./served.js";
