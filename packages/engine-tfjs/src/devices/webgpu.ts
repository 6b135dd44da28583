/** WebGPU: the browser's, or Dawn in Node. */
import * as tf from "@tensorflow/tfjs-core";
import { loadWebgpuBackend } from "#peers";
import type { Device } from "../device.js";
import { commonKernels } from "../kernels.js";
import { unavailable } from "../unavailable.js";
import { shaderKernels } from "./shaders.js";

export async function openDevice(): Promise<Device> {
  await loadWebgpuBackend();
  const adapter = await navigator.gpu?.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter || !(await tf.setBackend("webgpu"))) {
    throw unavailable(
      "WebGPU offers no adapter that works.",
      "Install your GPU's Vulkan, Metal or Direct3D 12 driver, or use a browser with WebGPU turned on.",
    );
  }
  // Small tensors would otherwise be computed in JavaScript, and then uploaded again.
  tf.env().set("WEBGPU_CPU_FORWARD", false);
  const { device } = tf.backend() as unknown as { device: GPUDevice };
  const { vendor, architecture, description, isFallbackAdapter } = adapter.info;
  const hardware = description || `${vendor} ${architecture}`;
  return {
    backend: "webgpu",
    hardware,
    accelerated:
      !isFallbackAdapter && !/swiftshader|llvmpipe|basic render/i.test(`${architecture} ${hardware}`),
    blocking: false,
    kernels: { ...commonKernels, ...shaderKernels },
    drain: watch(device),
  };
}

/** WebGPU does not throw: after a fault it goes on with stale buffers. So one fault fails every later run. */
function watch(device: GPUDevice): () => Promise<void> {
  const filters = ["validation", "out-of-memory"] as const;
  let fault: GPUError | undefined;
  for (const filter of filters) device.pushErrorScope(filter);
  return async () => {
    const pending = filters.map(() => device.popErrorScope());
    for (const filter of filters) device.pushErrorScope(filter);
    const [errors] = await Promise.all([Promise.all(pending), device.queue.onSubmittedWorkDone()]);
    fault ??= errors.find((error) => error !== null);
    if (fault) throw new Error(`WebGPU failed; try another engine. It reports: ${fault.message}`);
  };
}
