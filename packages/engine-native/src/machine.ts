/** The engine contract, on any backend. */
import { type DataType, type Shape, ShapeError } from "@quantab/tensor";
import {
  type Computation,
  type Engine,
  type Precision,
  type Program,
  showShape,
  sizeOf,
} from "@quantab/tensor/internal";
import type { Handle, Machine } from "./backend.js";
import { createBooster } from "./boosting.js";
import { compile } from "./program.js";
import { claim, type NativeResident, narrow, typed } from "./resident.js";

const MOST_THREADS = 1024;

export function checkThreads(threads: number): void {
  if (Number.isInteger(threads) && threads >= 1 && threads <= MOST_THREADS) return;
  throw new RangeError(
    `The number of threads must be a whole number from 1 to ${MOST_THREADS}, not ${threads}.`,
  );
}

/** `precision` is that of computations that name none. */
export function engineOn(
  machine: Machine,
  precision: Precision,
): Omit<Engine, "name" | "compile"> & { compile(computation: Computation): Required<Program> } {
  const { backend, threads } = machine;
  const hold = (buffer: Handle<"buffer">, shape: Shape, dtype: DataType): NativeResident => ({
    buffer,
    shape,
    dtype,
    readers: 0,
    writers: 0,
  });
  return {
    threads,
    compile: (computation) =>
      compile(machine, { ...computation, precision: computation.precision ?? precision }),
    createBooster: (problem) => createBooster(machine, problem),
    upload({ shape, data }) {
      if (data.length !== sizeOf(shape)) {
        throw new ShapeError(`${data.length} values do not fill the shape ${showShape(shape)}.`);
      }
      return hold(backend.upload(narrow(data)), shape, data instanceof Int32Array ? "int32" : "float32");
    },
    async download(resident) {
      const { buffer, shape, dtype } = claim(resident, "read");
      return { shape, data: typed(backend.download(buffer), dtype) };
    },
    clone(resident) {
      const { buffer, shape, dtype } = claim(resident, "read");
      return hold(backend.clone(buffer), shape, dtype);
    },
    release: (resident) => backend.release((resident as NativeResident).buffer),
  };
}
