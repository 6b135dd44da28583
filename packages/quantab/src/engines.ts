/** Finds an engine by name, or the fastest that works. */
import { UsageError, unknownName, type Warning } from "@quantab/core";
import { type Engine, referenceEngine } from "@quantab/tensor/internal";

/** Every engine's name, installed or not. */
export const ENGINE_NAMES = [
  "native",
  "reference",
  "tfjs-node-gpu",
  "tfjs-webgpu",
  "tfjs-wasm",
  "wasm",
] as const;

export type EngineName = (typeof ENGINE_NAMES)[number];

export interface Started {
  readonly name: EngineName;
  readonly engine: Engine;
  readonly hardware: string;
  /** A GPU engine that found no GPU, and computes on the processor. */
  readonly emulated: boolean;
}

export interface Unavailable {
  readonly name: EngineName;
  readonly engine?: undefined;
  readonly reason: string;
  readonly remedy: string;
}

/** A GPU engine counts only if it finds a GPU. Native leads, as they make a call for each small operation. */
const FASTEST_FIRST: readonly EngineName[] = [
  "native",
  "tfjs-node-gpu",
  "tfjs-webgpu",
  "wasm",
  "tfjs-wasm",
  "reference",
];

export async function resolveEngine(
  choice: string | Engine | undefined,
  threads?: number,
): Promise<{ engine: Engine; warnings: Warning[] }> {
  if (typeof choice === "object") return { engine: choice, warnings: [] };
  if (choice !== undefined) return namedEngine(choice, threads);

  const attempts: (Started | Unavailable)[] = [];
  for (const name of FASTEST_FIRST) {
    const attempt = await tryEngine(name, threads);
    attempts.push(attempt);
    if (attempt.engine && !attempt.emulated) break;
  }
  // The last to be tried is the reference engine, which always starts.
  const [native, { engine }] = [attempts[0], attempts.at(-1) as Started];
  if (native.engine) return { engine, warnings: [] };
  const missed = attempts.flatMap((one) =>
    !one.engine && ["native", "wasm"].includes(one.name)
      ? `${one.name} engine cannot start. ${one.reason} ${one.remedy}`
      : [],
  );
  const message = `Using ${engine.name}, since the faster ${missed.join(" The ")}`;
  return { engine, warnings: [{ code: "slow_engine", message }] };
}

async function namedEngine(choice: string, threads?: number): ReturnType<typeof resolveEngine> {
  const name = ENGINE_NAMES.find((known) => known === choice);
  if (!name) throw unknownName("engine", choice, ENGINE_NAMES);
  const attempt = await tryEngine(name, threads);
  if (attempt.engine) {
    const message = `${name} found no GPU, so the processor stands in for one (${attempt.hardware}). docs/engines.md says what it needs.`;
    return { engine: attempt.engine, warnings: attempt.emulated ? [{ code: "no_gpu", message }] : [] };
  }
  const message = `The ${name} engine cannot start. ${attempt.reason} ${attempt.remedy}`;
  throw new UsageError(message, { code: "engine_unavailable", name });
}

export async function tryEngine(name: EngineName, threads?: number): Promise<Started | Unavailable> {
  if (name === "reference")
    return { name, engine: referenceEngine(), hardware: "plain TypeScript", emulated: false };
  if (name === "native") return tryNative(threads);
  try {
    if (name === "wasm") {
      const engine = await (await import("@quantab/engine-wasm")).createWasmEngine({ threads });
      return { name, engine, hardware: engine.hardware, emulated: false };
    }
    const engine = await (await import("@quantab/engine-tfjs")).createTfjsEngine(name);
    return { name, engine, hardware: engine.hardware, emulated: name !== "tfjs-wasm" && !engine.accelerated };
  } catch (error) {
    const { message, remedy = "Install Quantab again." } = error as Error & { remedy?: string };
    return { name, reason: message, remedy };
  }
}

async function tryNative(threads?: number): Promise<Started | Unavailable> {
  const name = "native";
  const { createNativeEngine } = await import("@quantab/engine-native");
  try {
    const engine = createNativeEngine({ threads });
    const unit = engine.matrixUnit ? `bfloat16 on ${engine.matrixUnit}` : "no bfloat16";
    const hardware = `${engine.instructionSet}, ${engine.threads} ${engine.threads === 1 ? "thread" : "threads"}, ${unit}`;
    return { name, engine, hardware, emulated: false };
  } catch (error) {
    // Only a failure to load has a remedy. Anything else is a wrong call.
    const { message, reason, remedy } = error as Error & Partial<Unavailable>;
    if (reason && remedy) return { name, reason, remedy };
    const hint = "Look at QUANTAB_INSTRUCTION_SET, QUANTAB_MATRIX_UNIT and the threads.";
    throw new UsageError(`${message} ${hint}`, { code: "bad_option" });
  }
}
