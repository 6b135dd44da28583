/** A variable's value in the backend's memory. */
import type { DataType, HostTensor } from "@quantab/tensor";
import type { Resident } from "@quantab/tensor/internal";
import type { Handle } from "./backend.js";

export interface NativeResident extends Resident {
  readonly buffer: Handle<"buffer">;
  /** How many runs in flight read it, and how many update it. */
  readers: number;
  writers: number;
}

/** The resident, once it is certain that no run in flight races with this use of it. */
export function claim(resident: Resident, use: "read" | "update", name?: string): NativeResident {
  const native = resident as NativeResident;
  const what = name === undefined ? "This value" : `The variable "${name}"`;
  if (!native.buffer) throw new TypeError(`${what} was uploaded to another engine.`);
  if (native.writers > 0 || (use === "update" && native.readers > 0)) {
    throw new Error(`${what} is in use by a run that has not ended. Await that run first.`);
  }
  return native;
}

/** A backend holds 32-bit elements only. */
export function narrow(data: HostTensor["data"]): Float32Array | Int32Array {
  return data instanceof Float64Array ? new Float32Array(data) : data;
}

export function typed(bytes: ArrayBuffer, dtype: DataType): HostTensor["data"] {
  return dtype === "int32" ? new Int32Array(bytes) : new Float32Array(bytes);
}
