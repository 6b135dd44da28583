import type { Computation, Engine, Precision, Program } from "@quantab/tensor/internal";
import { loadAddon } from "./addon.js";
import { availableCores } from "./cores.js";
import { checkThreads, engineOn } from "./machine.js";

/** How the native engine uses the processor. */
export interface NativeEngineOptions {
  /** By default, the cores that the process may use, within a container's CPU quota. It changes no result. */
  readonly threads?: number;
  /**
   * `avx512`, `avx2` or `baseline` (SSE2 or NEON). By default, the one that the environment variable
   * `QUANTAB_INSTRUCTION_SET` names, or else the widest that the processor has.
   */
  readonly instructionSet?: string;
  /**
   * What multiplies bfloat16: `amx`, `avx512bf16`, `none`, or `stand-in`, which imitates AMX slowly on any
   * processor. By default, the one that `QUANTAB_MATRIX_UNIT` names, or else the fastest.
   */
  readonly matrixUnit?: string;
  /**
   * Whether Newton-Schulz multiplies in 16 bits: bfloat16 on a matrix unit, and otherwise integers where those
   * are faster than floats. It does by default. `false` also turns the matrix unit off, so all is float32.
   */
  readonly bfloat16?: boolean;
  /** Of computations that name none, such as predictions. By default, `float32`. */
  readonly precision?: Precision;
}

/** An engine that runs on the compiled add-on. */
export interface NativeEngine extends Engine {
  /** The one in use. */
  readonly instructionSet: string;
  /** All that this processor has, widest first. */
  readonly instructionSets: readonly string[];
  /** The one in use, if any. Without one, `mixed` precision is float32. */
  readonly matrixUnit?: string;
  /** Plans a computation. Its program can also be run blocking. */
  compile(computation: Computation): Required<Program>;
}

/**
 * The fast engine. It needs no closing: its threads end when they have been idle for two seconds.
 * Throws if the add-on was not built for this machine.
 *
 * @example await fit(rows, { target: "price", engine: createNativeEngine({ threads: 4 }) });
 */
export function createNativeEngine(options: NativeEngineOptions = {}): NativeEngine {
  const addon = loadAddon();
  const instructionSets = addon.instructionSets();
  const {
    threads = availableCores(),
    instructionSet = process.env.QUANTAB_INSTRUCTION_SET || instructionSets[0],
    bfloat16 = true,
    precision = "float32",
  } = options;
  checkThreads(threads);
  checkChoice("instruction set", instructionSet, instructionSets);
  const matrixUnits = addon.matrixUnits(instructionSet);
  const { matrixUnit = process.env.QUANTAB_MATRIX_UNIT || (bfloat16 ? matrixUnits[0] : "none") } = options;
  checkChoice("matrix unit", matrixUnit, matrixUnits);
  checkChoice("precision", precision, ["float32", "mixed"]);
  const pool = addon.createPool(threads);
  return {
    ...engineOn(
      { backend: addon, pool, threads, kernels: [instructionSet, matrixUnit, bfloat16] },
      precision,
    ),
    name: "native",
    instructionSet,
    instructionSets,
    matrixUnit: matrixUnit === "none" ? undefined : matrixUnit,
  };
}

function checkChoice(what: string, given: string, choices: readonly string[]): void {
  if (choices.includes(given)) return;
  throw new RangeError(`This processor has no ${what} "${given}". Choose from: ${choices.join(", ")}.`);
}
