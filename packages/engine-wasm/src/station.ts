/**
 * One instance of the module, and the jobs that it takes. This file is also the workers' script, as text, so it
 * imports nothing but types.
 */
import type { MessagePort as NodePort } from "node:worker_threads";

/** Something that a station keeps under an id. The contents come along only the first time. */
export interface Kept<Contents> {
  readonly id: number;
  readonly contents?: Contents;
}

export type Values = Float32Array | Int32Array;
export type Code = { readonly words: Float64Array; readonly narrow: boolean };
export type Problem = [settings: Float64Array, cells: Uint8Array, ...rest: Float64Array[]];

export interface RunJob {
  readonly program: Kept<Code>;
  /** By slot: a variable or a constant, this run's own input, or nothing. */
  readonly bindings: readonly (Kept<Values> | Values | null)[];
  readonly steps: number;
  /** The slots whose new values are to be sent back. */
  readonly updated: readonly number[];
}

export interface BoostJob {
  readonly booster: Kept<Problem>;
  readonly rounds: number;
}

export type Job = RunJob | BoostJob;

/** The first brings the module. Work is answered, even if it has no job, and no more comes until then. */
export type Request = { module: WebAssembly.Module } | { forget: number[]; job?: Job } | { cancel: true };

export interface Reply {
  readonly outputs?: ArrayBuffer[];
  /** The values of the job's `updated`, which a cancelled run has too. */
  readonly updated?: ArrayBuffer[];
  readonly error?: Error;
}

export interface Station {
  /** Pauses after each step, and stops if it is resumed with `true`. */
  work(job: Job): Generator<void, Reply, boolean | undefined>;
  forget(ids: readonly number[]): void;
}

/** What `native/module.cc` exports. Handles are addresses, and 0 is none. */
interface Exports {
  readonly memory: WebAssembly.Memory;
  _initialize(): void;
  emscripten_stack_get_current(): number;
  _emscripten_stack_restore(address: number): void;
  createBuffer(size: number): number;
  addressOf(buffer: number): number;
  sizeOf(buffer: number): number;
  release(handle: number): void;
  compile(words: number, narrow: boolean): number;
  createRun(program: number, bindings: number, steps: number): number;
  step(run: number): void;
  outputsOf(run: number): number;
  bufferAt(list: number, position: number): number;
  createBooster(cellCount: number, ...arrays: number[]): number;
  boost(booster: number, rounds: number): number;
}

/** A run looks for a cancellation this often. */
const SLICE_MS = 100;

export function createStation(module: WebAssembly.Module): Station {
  const wasm = instantiate(module);
  const stack = wasm.emscripten_stack_get_current();
  const kept = new Map<number, number>();
  /** The handles of the job in hand. */
  const borrowed: number[] = [];
  const borrow = (handle: number): number => borrowed[borrowed.push(handle) - 1];

  const write = ({ buffer, byteOffset, byteLength }: ArrayBufferView): number => {
    const handle = wasm.createBuffer(Math.ceil(byteLength / 4));
    const bytes = new Uint8Array(buffer, byteOffset, byteLength);
    new Uint8Array(wasm.memory.buffer).set(bytes, wasm.addressOf(handle) >>> 0);
    return handle;
  };
  const lend = (array: ArrayBufferView): number => borrow(write(array));
  const read = (buffer: number): ArrayBuffer => {
    const address = wasm.addressOf(buffer) >>> 0;
    return wasm.memory.buffer.slice(address, address + 4 * wasm.sizeOf(buffer));
  };
  const readAll = (list: number): ArrayBuffer[] => {
    const all: ArrayBuffer[] = [];
    for (let next = wasm.bufferAt(list, 0); next; next = wasm.bufferAt(list, all.length))
      all.push(read(borrow(next)));
    return all;
  };
  const keep = <Contents>({ id, contents }: Kept<Contents>, make: (contents: Contents) => number): number => {
    if (contents) kept.set(id, make(contents));
    return kept.get(id) ?? 0;
  };

  function* run({ program, bindings, steps, updated }: RunJob): ReturnType<Station["work"]> {
    const code = keep(program, ({ words, narrow }) => wasm.compile(lend(words), narrow));
    const buffers = bindings.map((bound) => (!bound ? 0 : "id" in bound ? keep(bound, write) : lend(bound)));
    const handle = borrow(wasm.createRun(code, lend(Int32Array.from(buffers)), steps));
    let done = 0;
    while (done < steps) {
      wasm.step(handle);
      if (++done < steps && (yield)) break;
    }
    return {
      updated: updated.map((slot) => read(buffers[slot])),
      ...(done < steps
        ? { error: new Error("The run was cancelled.") }
        : { outputs: readAll(borrow(wasm.outputsOf(handle))) }),
    };
  }

  function boost({ booster, rounds }: BoostJob): Reply {
    const handle = keep(booster, (problem) => wasm.createBooster(problem[1].length, ...problem.map(lend)));
    return { outputs: readAll(borrow(wasm.boost(handle, rounds))) };
  }

  return {
    *work(job) {
      try {
        return "program" in job ? yield* run(job) : boost(job);
      } catch (error) {
        wasm._emscripten_stack_restore(stack);
        return { error: error as Error };
      } finally {
        for (const handle of borrowed.splice(0)) wasm.release(handle);
      }
    },
    forget(ids) {
      for (const id of ids) {
        wasm.release(kept.get(id) ?? 0);
        kept.delete(id);
      }
    },
  };
}

function instantiate(module: WebAssembly.Module): Exports {
  const fail = (fault: number, address: number): never => {
    if (fault === 2)
      throw new Error(
        "The wasm engine ran out of memory, of which a worker has at most 4 GB. Use a smaller batch or model.",
      );
    const bytes = new Uint8Array(wasm.memory.buffer, address >>> 0);
    const message = String.fromCharCode(...bytes.subarray(0, bytes.indexOf(0)));
    throw fault === 1 ? new RangeError(message) : new Error(message);
  };
  // The C library asks for more, such as someone to tell that its memory has grown. None of that matters here.
  const imports: Record<string, WebAssembly.ModuleImports> = {};
  for (const { module: from, name } of WebAssembly.Module.imports(module))
    imports[from] = { ...imports[from], [name]: name === "fail" ? fail : (): number => 0 };
  const wasm = new WebAssembly.Instance(module, imports).exports as unknown as Exports;
  wasm._initialize();
  return wasm;
}

/** Gives what handles requests. */
export function serve(
  send: (reply: Reply, transfer: ArrayBuffer[]) => void,
): (request: Request) => Promise<void> {
  let station: Station;
  let cancelled = false;

  const answer = async (job: Job): Promise<Reply> => {
    cancelled = false;
    const work = station.work(job);
    for (let since = performance.now(); ; ) {
      const { done, value } = work.next(cancelled);
      if (done) return value;
      if (performance.now() - since < SLICE_MS) continue;
      await new Promise((resolve) => setTimeout(resolve));
      since = performance.now();
    }
  };

  return async (request) => {
    if ("module" in request) station = createStation(request.module);
    else if ("cancel" in request) cancelled = true;
    else {
      station.forget(request.forget);
      const reply = request.job ? await answer(request.job) : {};
      send(reply, [...(reply.outputs ?? []), ...(reply.updated ?? [])]);
    }
  };
}

export function serveWorker(): void {
  const nodePort: NodePort | null | undefined =
    globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
  const port = (nodePort ?? globalThis) as unknown as MessagePort;
  const handle = serve((reply, transfer) => port.postMessage(reply, transfer));
  // Thrown afresh, since a browser tells the parent of a worker's errors, but not of its rejections.
  const raise = (error: unknown): void =>
    queueMicrotask(() => {
      throw error;
    });
  port.addEventListener("message", ({ data }) => handle(data).catch(raise));
}
