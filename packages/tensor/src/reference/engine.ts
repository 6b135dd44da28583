/** The engine in plain TypeScript. It runs anywhere, and the other engines are checked against it. */
import type { Engine, Program, Resident, Run } from "../engine.js";
import { type Computation, lower } from "../graph.js";
import type { HostTensor } from "../node.js";
import { checkRun } from "../run-check.js";
import { sizeOf } from "../shape.js";
import { type Allocate, interpret } from "./interpreter.js";
import type { Values } from "./kernel.js";

/** An engine whose programs can all block. */
export interface SyncEngine extends Engine {
  compile(computation: Computation): Required<Program>;
}

/** The longest that an asynchronous run keeps the event loop, unless one step takes longer. */
const TURN_MS = 20;

/**
 * With `float64`, every float32 tensor is held and computed in float64, for gradient checks. `frozen` is for serving,
 * and promises that no variable changes, nor any record of them. So nothing is copied in, and what depends on the
 * variables alone is computed once for each record.
 */
export function referenceEngine({
  float64 = false,
  frozen = false,
}: {
  float64?: boolean;
  frozen?: boolean;
} = {}): SyncEngine {
  const Floats = float64 ? Float64Array : Float32Array;
  const allocate: Allocate = (dtype, size) => (dtype === "int32" ? new Int32Array(size) : new Floats(size));
  const upload = ({ shape, data }: HostTensor): Resident & HostTensor =>
    data instanceof Int32Array
      ? { shape, dtype: "int32", data: data.slice() }
      : { shape, dtype: "float32", data: frozen && data instanceof Floats ? data : new Floats(data) };
  const dataOf = (resident: Resident): Values => (resident as Resident & HostTensor).data;

  const compile = (computation: Computation): Required<Program> => {
    const graph = lower(computation);
    const step = interpret(graph, allocate, frozen);
    const memories = new WeakMap<object, Values[]>();

    /** Pauses after each step. */
    function* steps(run: Run): Generator<void, Values[]> {
      checkRun(graph, run);
      const { variables = {}, inputs = {}, steps: count = 1, signal } = run;
      const settled = memories.get(variables) ?? [];
      if (frozen) memories.set(variables, settled);
      const results = graph.outputs.map((output) => {
        const { dtype, shape } = graph.instructions[output];
        return allocate(dtype, count * sizeOf(shape));
      });
      for (let index = 0; index < count; index++) {
        signal?.throwIfAborted();
        const values = step(({ op, name, shape, dtype }) => {
          if (op === "variable") return dataOf(variables[name]);
          const size = sizeOf(shape);
          const copy = allocate(dtype, size);
          copy.set(inputs[name].subarray(index * size, (index + 1) * size));
          return copy;
        }, settled);
        for (let i = 0; i < results.length; i++) results[i].set(values[i], index * values[i].length);
        // An update may be another variable's old value, so all are read before any is written.
        const next = values.slice(results.length).map((value) => value.slice());
        for (const [i, { name }] of graph.updates.entries()) dataOf(variables[name]).set(next[i]);
        if (index < count - 1) yield;
      }
      return results;
    }

    return {
      runSync(run = {}) {
        for (const running = steps(run); ; ) {
          const { done, value } = running.next();
          if (done) return value;
        }
      },
      async run(run = {}) {
        for (const running = steps(run); ; ) {
          if (performance.now() - turnBegan > TURN_MS) {
            await new Promise((resolve) => setTimeout(resolve));
            turnBegan = performance.now();
          }
          const { done, value } = running.next();
          if (done) return value;
        }
      },
      dispose() {},
    };
  };

  // Shared by all runs, so that many short ones also let the event loop turn.
  let turnBegan = performance.now();
  return {
    name: "reference",
    threads: 1,
    compile,
    upload,
    download: async (resident) => ({ shape: resident.shape, data: dataOf(resident).slice() }),
    clone: (resident) => upload({ shape: resident.shape, data: dataOf(resident) }),
    release() {},
  };
}
