/** What `peers.ts` is in a browser. */
import { unavailable } from "./unavailable.js";

export function loadNodeBackend(): void {
  throw unavailable("It needs Node.", 'Use "tfjs-webgpu" or "tfjs-wasm" in a browser.');
}

export async function loadWebgpuBackend(): Promise<void> {
  try {
    // @ts-expect-error An optional peer. Bundlers let a missing one pass inside a try block.
    await import("@tensorflow/tfjs-backend-webgpu");
  } catch (error) {
    const remedy = "Run `npm install @tensorflow/tfjs-backend-webgpu@4.22.0`, and bundle again.";
    throw unavailable("@tensorflow/tfjs-backend-webgpu is not in the bundle.", remedy, error);
  }
}
