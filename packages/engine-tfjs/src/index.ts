/**
 * Runs Quantab's graphs on TensorFlow.js: CUDA, WebGPU or WebAssembly.
 *
 * @module
 */
import type { Device } from "./device.js";
import type { TfjsEngine } from "./engine.js";

export type { TfjsEngine };

/** The engines of this package. */
export type TfjsEngineName = "tfjs-node-gpu" | "tfjs-webgpu" | "tfjs-wasm";

const DEVICES: Record<TfjsEngineName, () => Promise<{ openDevice(): Promise<Device> }>> = {
  "tfjs-node-gpu": () => import("./devices/node-gpu.js"),
  "tfjs-webgpu": () => import("./devices/webgpu.js"),
  "tfjs-wasm": () => import("./devices/wasm.js"),
};

/**
 * Loads TensorFlow.js and starts one of its backends, which becomes its current one. If the backend cannot
 * start, the error says why, and its `remedy` field says what mends it.
 *
 * @example loadModel(bytes, { engine: await createTfjsEngine("tfjs-wasm") });
 */
export async function createTfjsEngine(name: TfjsEngineName): Promise<TfjsEngine> {
  if (!Object.hasOwn(DEVICES, name)) {
    throw new RangeError(`There is no engine "${name}". Choose from ${Object.keys(DEVICES).join(", ")}.`);
  }
  const [{ openDevice }, { engineOn }] = await Promise.all([DEVICES[name](), import("./engine.js")]);
  return engineOn(name, await openDevice());
}
