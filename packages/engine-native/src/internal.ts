/** The planner without the add-on, for `@quantab/engine-wasm`. Nothing here needs Node. */
export type { Backend, Binding, Handle } from "./backend.js";
export { availableCores } from "./cores.js";
export { checkThreads, engineOn } from "./machine.js";
export { updatedSlots } from "./plan/encode.js";
