/**
 * Runs traced tensors on vectorised, threaded C++ kernels.
 *
 * @module
 */
export { createNativeEngine, type NativeEngine, type NativeEngineOptions } from "./engine.js";
