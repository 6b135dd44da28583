/** A compiled computation, and the binding of a run's values to its slots. */
import type { HostTensor } from "@quantab/tensor";
import { type Computation, checkRun, lower, type Program, type Run } from "@quantab/tensor/internal";
import type { Binding, Machine, RunArguments } from "./backend.js";
import { encode, writtenSlots } from "./plan/encode.js";
import { plan } from "./plan/plan.js";
import { claims } from "./plan/translate.js";
import { claim, type NativeResident, narrow, typed } from "./resident.js";

export function compile(machine: Machine, computation: Computation): Required<Program> {
  const { backend } = machine;
  const graph = lower(computation, claims);
  const planned = plan(graph, computation.precision);
  const { slots } = planned;
  const written = writtenSlots(planned);
  const program = backend.compile(encode(planned), ...machine.kernels);
  const constants = slots.map((slot) =>
    slot.role === "constant" ? backend.upload(narrow(slot.data)) : null,
  );

  const bind = (run: Run): { args: RunArguments; read: NativeResident[]; updated: NativeResident[] } => {
    run.signal?.throwIfAborted();
    checkRun(graph, run);
    const { inputs = {}, variables = {}, steps = 1, threads = machine.threads } = run;
    const [read, updated]: NativeResident[][] = [[], []];
    const bindings = slots.map((slot, i): Binding => {
      if (slot.role === "input") return narrow(inputs[slot.name]);
      if (slot.role !== "variable") return constants[i];
      const resident = claim(variables[slot.name], written.has(slot) ? "update" : "read", slot.name);
      (written.has(slot) ? updated : read).push(resident);
      return resident.buffer;
    });
    const distinct = new Set(updated);
    if (distinct.size < updated.length || read.some((resident) => distinct.has(resident))) {
      throw new Error("A value that a run updates cannot serve as two variables. Clone it for the second.");
    }
    return {
      args: [machine.pool, program, bindings, steps, Math.min(threads, machine.threads)],
      read,
      updated,
    };
  };

  const results = (outputs: ArrayBuffer[]): HostTensor["data"][] =>
    outputs.map((bytes, i) => typed(bytes, graph.instructions[graph.outputs[i]].dtype));

  return {
    runSync: (run = {}) => results(backend.runSync(...bind(run).args)),

    run: (run = {}) =>
      new Promise((resolve, reject) => {
        const { args, read, updated } = bind(run);
        const count = (change: number): void => {
          for (const resident of read) resident.readers += change;
          for (const resident of updated) resident.writers += change;
        };
        const cancel = (): void => backend.cancel(flight);
        const flight = backend.start(...args, (error, outputs) => {
          count(-1);
          run.signal?.removeEventListener("abort", cancel);
          backend.release(flight);
          if (error) reject(run.signal?.aborted ? run.signal.reason : error);
          else resolve(results(outputs));
        });
        count(1);
        run.signal?.addEventListener("abort", cancel);
      }),

    dispose(): void {
      for (const handle of [program, ...constants]) if (handle) backend.release(handle);
    },
  };
}
