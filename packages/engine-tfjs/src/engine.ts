/** The engine contract on one device. Variables stay there, and outputs are read once, when a run ends. */
import type { HostTensor } from "@quantab/tensor";
import {
  type Computation,
  checkRun,
  type Engine,
  type Graph,
  lower,
  type Program,
  type Resident,
  type Run,
  sizeOf,
} from "@quantab/tensor/internal";
import * as tf from "@tensorflow/tfjs-core";
import type { Device } from "./device.js";
import { type Interpreter, interpret, placed, type StepContext, tensorOf, type Work } from "./interpreter.js";
import { share } from "./kernels.js";

/** An engine to hand to `fit` or `loadModel`. */
export interface TfjsEngine extends Engine {
  /** What it runs on, in words. */
  readonly hardware: string;
  /** Whether that is a real GPU, and not a processor that stands in for one. */
  readonly accelerated: boolean;
}

type Values = HostTensor["data"];

/** Tensors never change, so an update replaces the one that a variable holds. */
interface Held extends Resident {
  tensor: tf.Tensor;
}

/** The longest that a run keeps the event loop, unless one step takes longer. */
const TURN_MS = 50;

export function engineOn(name: string, device: Device): TfjsEngine {
  /** TensorFlow.js has one current backend, which another engine may have changed at any `await`. */
  const activate = (): void => {
    // A backend that has started is switched to at once, in spite of the promise.
    if (tf.getBackend() !== device.backend) void tf.setBackend(device.backend);
  };
  const active =
    <Args extends unknown[], Result>(act: (...args: Args) => Result) =>
    (...args: Args): Result => {
      activate();
      return act(...args);
    };
  const hold = (tensor: tf.Tensor): Held => ({
    shape: tensor.shape,
    dtype: tensor.dtype as Held["dtype"],
    tensor,
  });

  // Shared by all runs, so that many short ones also let the event loop turn.
  let turnBegan = performance.now();

  async function finish(work: Work<Values[]>): Promise<Values[]> {
    try {
      for (let answer: Values[] = []; ; ) {
        if (performance.now() - turnBegan > TURN_MS) {
          await Promise.all([device.drain?.(), new Promise((resolve) => setTimeout(resolve))]);
          turnBegan = performance.now();
        }
        activate();
        const { done, value } = work.next(answer);
        if (done) return value;
        answer = (await Promise.all(value.map((tensor) => tensor.data()))) as Values[];
      }
    } finally {
      work.return([]);
    }
  }

  function finishSync(work: Work<Values[]>): Values[] {
    for (let state = work.next([]); ; ) {
      if (state.done) return state.value;
      state = work.next(state.value.map((tensor) => tensor.dataSync() as Values));
    }
  }

  function compile(computation: Computation): Program {
    const graph = lower(computation);
    const interpreter = interpret(graph, device);
    const runSync = active((run: Run = {}) => finishSync(takeSteps(graph, interpreter, run)));
    return {
      run: (run = {}) => finish(takeSteps(graph, interpreter, run)).finally(device.drain),
      dispose: interpreter.dispose,
      ...(device.blocking && { runSync }),
    };
  }

  return {
    name,
    threads: 1,
    hardware: device.hardware,
    accelerated: device.accelerated,
    compile: active(compile),
    upload: active((value) => hold(placed(device, value))),
    download: active(async (resident) => {
      const snapshot = share((resident as Held).tensor);
      const data = await snapshot.data().finally(() => snapshot.dispose());
      return { shape: resident.shape, data: data.slice() as Values };
    }),
    clone: active((resident) => hold(share((resident as Held).tensor))),
    release: (resident) => (resident as Held).tensor.dispose(),
  };
}

function* takeSteps(graph: Graph, interpreter: Interpreter, run: Run): Work<Values[]> {
  checkRun(graph, run);
  const { inputs = {}, steps = 1, signal } = run;
  const variables = (run.variables ?? {}) as Readonly<Record<string, Held>>;
  const outputs: tf.Tensor[] = [];
  const given: tf.Tensor[] = [];
  const faults: tf.Tensor[] = [];
  let step = 0;
  const context: StepContext = {
    read({ op, name, shape }) {
      if (op === "variable") return variables[name].tensor;
      const data = inputs[name].subarray(step * sizeOf(shape), (step + 1) * sizeOf(shape));
      return given[given.push(tensorOf({ shape, data })) - 1];
    },
    noteFault(fault) {
      const earlier = faults.pop();
      faults.push(tf.keep(earlier ? tf.maximum(earlier, fault) : fault));
      earlier?.dispose();
    },
  };

  try {
    for (; step < steps; step++) {
      if (step > 0) yield [];
      signal?.throwIfAborted();
      const results = yield* interpreter.step(context);
      tf.dispose(given.splice(0));
      outputs.push(...results.splice(0, graph.outputs.length));
      for (const [i, { name }] of graph.updates.entries()) {
        variables[name].tensor.dispose();
        variables[name].tensor = results[i];
      }
    }
    const values = yield [...outputs, ...faults];
    if (faults.length > 0 && values[outputs.length][0] > 0) {
      throw new RangeError("An index of gather or scatterAdd is outside the rows of its table.");
    }
    return graph.outputs.map((output, i) => {
      const { dtype, shape } = graph.instructions[output];
      const joined = new (dtype === "int32" ? Int32Array : Float32Array)(steps * sizeOf(shape));
      for (let s = 0; s < steps; s++) joined.set(values[s * graph.outputs.length + i], s * sizeOf(shape));
      return joined;
    });
  } finally {
    tf.dispose([outputs, given, faults]);
  }
}
