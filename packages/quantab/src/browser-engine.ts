import { UsageError, unknownName, type Warning } from "@quantab/core";
import { type Engine, referenceEngine } from "@quantab/tensor/internal";
import type { FitOptions } from "./fit/options.js";

/** The engine that is named, or else the fastest that starts in a browser. */
export async function browserEngine({
  engine,
  threads,
}: Pick<FitOptions, "engine" | "threads">): Promise<{ engine: Engine; warnings: Warning[] }> {
  if (typeof engine === "object") return { engine, warnings: [] };
  if (engine !== undefined) return { engine: await named(engine, threads), warnings: [] };
  try {
    return { engine: await named("wasm", threads), warnings: [] };
  } catch (error) {
    const message = `Using the slower tfjs-wasm. ${(error as Error).message}`;
    return { engine: await named("tfjs-wasm"), warnings: [{ code: "slow_engine", message }] };
  }
}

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
