/** What differs between the backends of TensorFlow.js. */
import type { Instruction, Primitive } from "@quantab/tensor/internal";
import type * as tf from "@tensorflow/tfjs-core";

/** The primitives that compute something; the interpreter deals with the rest. */
export type Op = Exclude<Primitive["op"], "input" | "variable" | "constant">;

/** Gives a new tensor, of the instruction's shape. It runs inside `tf.tidy`, and on no empty tensor. */
export type Kernel<O extends Op = Op> = (
  args: tf.Tensor[],
  instruction: Instruction & { op: O },
) => tf.Tensor;

export type Kernels = { readonly [O in Op]: Kernel<O> };

export interface Device {
  /** The name under which TensorFlow.js knows the backend. */
  readonly backend: string;
  readonly hardware: string;
  readonly accelerated: boolean;
  /** Whether a tensor can be read without waiting. */
  readonly blocking: boolean;
  readonly kernels: Kernels;
  /** Whether `gather` and `scatterAdd` throw on a bad index by themselves. */
  readonly checksIndices?: boolean;
  /** Moves a tensor that is going to be read often to where the kernels run. */
  place?(tensor: tf.Tensor): tf.Tensor;
  /** Waits for the queued work, so that a run does not race ahead of the device. Rejects if any failed. */
  drain?(): Promise<unknown>;
}
