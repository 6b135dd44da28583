/**
 * `fit` for browsers and Web Workers: rows in, a model out, and no `node:` import.
 *
 * @module
 */
import { UsageError, unknownName } from "@quantab/core";
import type { AnyRow, Rows } from "@quantab/model";
import { type Engine, referenceEngine } from "@quantab/tensor/internal";
import { type FreshModel, fitOn, type Platform, readRows } from "./fit/fit.js";
import type { FitOptions } from "./fit/options.js";
import type { Checked, Features, IfOpen, Names } from "./fit/typed.js";

const BROWSER: Platform<Rows> = {
  read: readRows,
  embedder() {
    throw new UsageError('The option "textModel" needs Node.', { code: "bad_option", option: "textModel" });
  },
  async startEngine({ engine, threads }) {
    if (typeof engine === "object") return { engine, warnings: [] };
    if (engine !== undefined) return { engine: await named(engine, threads), warnings: [] };
    try {
      return { engine: await named("wasm", threads), warnings: [] };
    } catch (error) {
      const message = `Using the slower tfjs-wasm. ${(error as Error).message}`;
      return { engine: await named("tfjs-wasm"), warnings: [{ code: "slow_engine", message }] };
    }
  },
};

async function named(name: string, threads?: number): Promise<Engine> {
  if (name === "reference") return referenceEngine();
  if (name === "tfjs-wasm" || name === "tfjs-webgpu")
    return (await import("@quantab/engine-tfjs")).createTfjsEngine(name);
  if (name !== "wasm")
    throw unknownName("browser engine", name, ["wasm", "tfjs-wasm", "tfjs-webgpu", "reference"]);
  return (await import("@quantab/engine-wasm"))
    .createWasmEngine({ threads })
    .catch(({ message, remedy = "" }) => {
      throw new UsageError(`The wasm engine cannot start. ${message} ${remedy}`.trim(), {
        code: "engine_unavailable",
        name,
      });
    });
}

/** Fits a model to rows, by default on WebAssembly. Call it in a Web Worker, and save it with `toBytes`. */
export function fit<
  Data extends AnyRow = AnyRow,
  Target extends string = string,
  Unused extends string = never,
  Used extends string = never,
  Name extends string = never,
  Plugins extends FitOptions["plugins"] = undefined,
>(
  rows: Rows<Data>,
  options: Checked<FitOptions<Rows>, Names<Data, Target, Unused, Used, Name, Plugins>>,
): Promise<IfOpen<Data, FreshModel, FreshModel<Features<Data, Target | Unused>>>>;
export function fit(rows: Rows, options: FitOptions<Rows>): Promise<FreshModel> {
  return fitOn(BROWSER, rows, options);
}
