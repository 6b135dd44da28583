/**
 * Runs traced tensors on the native engine's kernels, compiled to WebAssembly, in Node and in browsers.
 *
 * @module
 */
export { createWasmEngine, type WasmEngine, type WasmEngineOptions } from "./engine.js";
