/** WebAssembly, on one thread. Its memory is the host's, so the reference engine's kernels can fill its gaps. */
import { type Instruction, referenceKernel } from "@quantab/tensor/internal";
import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import type { Device } from "../device.js";
import { commonKernels } from "../kernels.js";
import { unavailable } from "../unavailable.js";

export async function openDevice(): Promise<Device> {
  if (!(await tf.setBackend("wasm"))) {
    throw unavailable(
      "Its WebAssembly module did not load.",
      "Put tfjs-backend-wasm-simd.wasm, from @tensorflow/tfjs-backend-wasm/dist, beside the bundle.",
    );
  }
  const backend = tf.backend() as BackendWasm;
  const view = (tensor: tf.TensorInfo): Float32Array => backend.typedArrayFromHeap(tensor) as Float32Array;
  const planned = new WeakMap<Instruction, ReturnType<typeof referenceKernel>>();

  const onHost = (args: tf.Tensor[], instruction: Instruction): tf.Tensor => {
    const shapes = args.map(({ shape }) => shape);
    const kernel = planned.get(instruction) ?? referenceKernel(instruction, shapes);
    planned.set(instruction, kernel);
    // The heap may move when it grows, so views are taken after the allocation.
    const out = tf
      .engine()
      .makeTensorFromTensorInfo(backend.makeOutput([...instruction.shape], instruction.dtype));
    kernel(view(out), args.map(view));
    return out;
  };

  return {
    backend: "wasm",
    hardware: `WebAssembly${tf.env().getBool("WASM_HAS_SIMD_SUPPORT") ? " with SIMD" : ""}`,
    accelerated: false,
    blocking: true,
    checksIndices: true,
    kernels: {
      ...commonKernels,
      matmul,
      // The backend lacks these.
      random: onHost,
      scatterAdd: onHost,
      // The backend's round values near 0 to 0.
      sign: onHost,
      log1p: onHost,
      // The backend works out each element's position afresh for these, which plain loops beat.
      maximum: onHost,
      minimum: onHost,
      less: onHost,
      equal: onHost,
      select: onHost,
      broadcast: onHost,
      transpose: onHost,
      sum: onHost,
      max: onHost,
      gather: onHost,
      argsort: onHost,
    },
  };
}

/**
 * Only a single product reaches the backend's vectorised kernel. That kernel caches the packed right side by
 * its memory alone, whatever the shape, so it is handed a copy.
 */
function matmul([a, b]: tf.Tensor[], { shape }: Instruction): tf.Tensor {
  if (a.size === a.shape[a.rank - 2] * a.shape[a.rank - 1]) return tf.matMul(a, tf.clone(b));
  const [lefts, rights] = [a, b].map((side) => tf.unstack(tf.reshape(side, [-1, ...side.shape.slice(-2)])));
  return tf.reshape(tf.concat(lefts.map((left, i) => tf.matMul(left, rights[i]))), [...shape]);
}
