import { availableCores, checkThreads, engineOn } from "@quantab/engine-native/internal";
import type { Computation, Engine, Program } from "@quantab/tensor/internal";
import embedded from "#embedded";
import { createBackend } from "./backend.js";
import { createCrew } from "./crew.js";
import { onThisThread, onWorkers } from "./port.js";

/** How the wasm engine uses the processor. */
export interface WasmEngineOptions {
  /** The most workers; by default, one for each core. Each takes one run at a time. It changes no result. */
  readonly threads?: number;
  /** Whether Newton-Schulz multiplies in 16-bit integers, as it does by default. Otherwise all is float32. */
  readonly integers?: boolean;
}

/** An engine that runs the native engine's kernels as WebAssembly. */
export interface WasmEngine extends Engine {
  /** How many workers it has, in words. */
  readonly hardware: string;
  /** Plans a computation. Its program can also be run blocking, on the caller's thread. */
  compile(computation: Computation): Required<Program>;
}

let compiled: Promise<WebAssembly.Module> | undefined;

/**
 * The engine that runs anywhere. It needs no closing: its workers end when they have been idle for two seconds.
 * Where none can start, it computes on the caller's thread. Rejects if the module was not built.
 *
 * @example await fit(rows, { target: "price", engine: await createWasmEngine({ threads: 4 }) });
 */
export async function createWasmEngine(options: WasmEngineOptions = {}): Promise<WasmEngine> {
  const { threads: wanted = availableCores(), integers = true } = options;
  checkThreads(wanted);
  if (!embedded) {
    const remedy =
      "Install Emscripten, then install Quantab from git again, or run `pnpm build --force` in its checkout.";
    throw Object.assign(new Error("Its module was not built."), { remedy });
  }
  compiled ??= WebAssembly.compile(Uint8Array.from(atob(embedded.base64), (letter) => letter.charCodeAt(0)));
  const module = await compiled;

  const parallel = createCrew(wanted, onWorkers(embedded.script), module);
  const works = await new Promise<boolean>((resolve) =>
    parallel.submit({
      saving: () => 0,
      describe: () => ({ transfer: [] }),
      finish: ({ error }) => resolve(!error),
    }),
  );
  const crew = works ? parallel : createCrew(1, onThisThread, module);
  const threads = crew.seats.length;
  const backend = createBackend(crew, module);
  const workers = works
    ? `${threads} ${threads === 1 ? "worker" : "workers"}`
    : "no workers, as none can start";
  return {
    ...engineOn({ backend, pool: {}, threads, kernels: ["baseline", "none", integers] }, "float32"),
    name: "wasm",
    hardware: `WebAssembly with SIMD, ${workers}`,
  };
}
