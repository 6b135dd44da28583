/** The seam between the planner and the C++, which is compiled as an add-on or to WebAssembly. */

/** The backend's memory. It is freed by `release`, or else when the handle is collected. */
export interface Handle<Kind extends "pool" | "buffer" | "program" | "run" | "booster"> {
  readonly kind?: Kind;
}

/** What a run binds to a slot: a buffer, values to copy, or nothing for scratch and outputs. */
export type Binding = Handle<"buffer"> | Float32Array | Int32Array | null;

export type RunArguments = [
  pool: Handle<"pool">,
  program: Handle<"program">,
  bindings: readonly Binding[],
  steps: number,
  threads: number,
];

/** With `narrow`, Newton-Schulz multiplies in 16 bits. */
export type KernelChoice = [instructionSet: string, matrixUnit: string, narrow: boolean];

export interface Backend {
  upload(values: Float32Array | Int32Array): Handle<"buffer">;
  download(buffer: Handle<"buffer">): ArrayBuffer;
  clone(buffer: Handle<"buffer">): Handle<"buffer">;
  compile(words: Float64Array, ...kernels: KernelChoice): Handle<"program">;
  /** A run in flight keeps what it uses. Releasing twice does nothing. */
  release(handle: Handle<"buffer" | "program" | "run" | "booster">): void;
  runSync(...run: RunArguments): ArrayBuffer[];
  start(
    ...run: [...RunArguments, done: (error: Error | undefined, outputs: ArrayBuffer[]) => void]
  ): Handle<"run">;
  cancel(run: Handle<"run">): void;
  /** Copies its arguments. */
  createBooster(
    settings: Float64Array,
    cells: Uint8Array,
    bins: Float64Array,
    targets: Float64Array,
    weights: Float64Array,
    start: Float64Array,
  ): Handle<"booster">;
  /** The outputs are the arrays of `GrownTrees`, in order. */
  boost(
    pool: Handle<"pool">,
    booster: Handle<"booster">,
    rounds: number,
    threads: number,
    done: (error: Error | undefined, outputs: ArrayBuffer[]) => void,
  ): void;
}

/** What the programs of one engine share. */
export interface Machine {
  readonly backend: Backend;
  readonly pool: Handle<"pool">;
  readonly threads: number;
  readonly kernels: KernelChoice;
}
