/**
 * Runs Quantab's graphs on TensorFlow.js: CUDA, WebGPU or WebAssembly.
 *
 * @module
 */
import type { Device } from "./device.js";
import type { TfjsEngine } from "./engine.js";
import { unavailable } from "./unavailable.js";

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
  const [{ openDevice }, { engineOn }] = await Promise.all([DEVICES[name](), import("./engine.js")]).catch(
    (error: Error) => {
      // TensorFlow.js calls `require`, which a bundle for Node lacks if it is an ES module.
      const remedy =
        "Leave Quantab out of any bundle (in esbuild, --packages=external), or install it again.";
      throw unavailable(`TensorFlow.js does not load (${error.message.split("\n")[0]}).`, remedy, error);
    },
  );
  return engineOn(name, await openDevice());
}
