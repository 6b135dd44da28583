/** Runs a graph's instructions one by one, and frees each tensor after its last use. */
import type { HostTensor } from "@quantab/tensor";
import { type Graph, type Instruction, sizeOf } from "@quantab/tensor/internal";
import * as tf from "@tensorflow/tfjs-core";
import type { Device, Kernel } from "./device.js";
import { share } from "./kernels.js";

/**
 * Work that stops whenever it needs values from the device, and is resumed with them; an empty request is a
 * chance to let the event loop turn. So one body serves both the blocking and the waiting caller.
 */
export type Work<Result> = Generator<readonly tf.Tensor[], Result, HostTensor["data"][]>;

export interface StepContext {
  /** Lends the value of an input or a variable. */
  read(source: Instruction & { op: "input" | "variable" }): tf.Tensor;
  /** Takes a scalar that is above 0 if an index was out of range. */
  noteFault(fault: tf.Tensor): void;
}

export interface Interpreter {
  /** Gives the outputs, then the updates. The caller frees them. */
  step(context: StepContext): Work<tf.Tensor[]>;
  dispose(): void;
}

/** Copies, since some backends keep the array that they are given. */
export function tensorOf({ shape, data }: HostTensor): tf.Tensor {
  return tf.tensor(data instanceof Int32Array ? data.slice() : new Float32Array(data), [...shape]);
}

export function placed(device: Device, value: HostTensor): tf.Tensor {
  return tf.tidy(() => (device.place ? device.place(tensorOf(value)) : tensorOf(value)));
}

export function interpret({ instructions, outputs, updates }: Graph, device: Device): Interpreter {
  const results = [...outputs, ...updates.map(({ value }) => value)];
  const lastUse: number[] = [];
  const constants: tf.Tensor[] = [];
  const bodies: Interpreter[] = [];
  instructions.forEach((instruction, i) => {
    for (const input of instruction.inputs) lastUse[input] = i;
    if (instruction.op === "constant") constants[i] = placed(device, instruction);
    if (instruction.op === "loop") bodies[i] = interpret(instruction.body, device);
  });
  for (const result of results) lastUse[result] = Infinity;

  function* step(context: StepContext): Work<tf.Tensor[]> {
    const values: tf.Tensor[] = [];
    const owned = new Map<number, tf.Tensor>();
    try {
      for (const [i, instruction] of instructions.entries()) {
        if (instruction.op === "constant") values[i] = constants[i];
        else if (instruction.op === "input" || instruction.op === "variable")
          values[i] = context.read(instruction);
        else {
          const args = instruction.inputs.map((input) => values[input]);
          values[i] =
            instruction.op === "loop"
              ? yield* repeat(bodies[i], instruction.limit, args, context)
              : tf.tidy(() => compute(device, instruction, args, context));
          owned.set(i, values[i]);
        }
        for (const input of instruction.inputs) {
          if (lastUse[input] === i) owned.get(input)?.dispose();
        }
      }
      return results.map((result) => share(values[result]));
    } finally {
      for (const value of owned.values()) value.dispose();
    }
  }

  return {
    step,
    dispose() {
      for (const held of [...constants, ...bodies]) held?.dispose();
    },
  };
}

function compute(
  device: Device,
  instruction: Instruction,
  args: tf.Tensor[],
  context: StepContext,
): tf.Tensor {
  const { op, shape, dtype } = instruction;
  if (sizeOf(shape) === 0 || (op !== "after" && args[0].size === 0)) {
    return tf.fill([...shape], op === "max" ? -Infinity : 0, dtype);
  }
  if ((op === "gather" || op === "scatterAdd") && !device.checksIndices) {
    // Looking at the indices now would stall the device. They are held in range, and the run fails at its end.
    const last = (op === "gather" ? args[0].shape[0] : shape[0]) - 1;
    const inside = tf.maximum(tf.minimum(args[1], tf.scalar(last, "int32")), tf.scalar(0, "int32"));
    context.noteFault(tf.max(tf.cast(tf.notEqual(inside, args[1]), "float32")));
    args = [args[0], inside];
  }
  const kernel = device.kernels[op as keyof Device["kernels"]] as (
    ...given: [tf.Tensor[], Instruction]
  ) => ReturnType<Kernel>;
  const result = kernel(args, instruction);
  return args.includes(result) ? share(result) : result;
}

/** The one place where a step reads from the device: a flag in each round. */
function* repeat(body: Interpreter, limit: number, args: tf.Tensor[], outer: StepContext): Work<tf.Tensor> {
  let held = [share(args[0])];
  const context: StepContext = {
    ...outer,
    read: ({ name }) => (name === "0" ? held[0] : args[Number(name)]),
  };
  try {
    for (let round = 0; round < limit; round++) {
      const next = yield* body.step(context);
      tf.dispose(held);
      held = next;
      const [[done]] = yield [held[1]];
      if (done !== 0) break;
    }
    return share(held[0]);
  } finally {
    tf.dispose(held);
  }
}
