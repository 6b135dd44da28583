/** Loads the compiled add-on, and declares what `native/addon.cc` exports. */
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";
import type { Backend, Handle, KernelChoice } from "./backend.js";

export interface Addon extends Backend {
  /** Those of this processor, fastest first. */
  instructionSets(): string[];
  /** Fastest first. Those after "none" are slower than float32. */
  matrixUnits(instructionSet: string): string[];
  /** Multiplies and adds in registers alone, as Newton-Schulz would, and says how many operations that was. */
  saturate(rounds: number, ...kernels: KernelChoice): number;
  createPool(threads: number): Handle<"pool">;
}

/** `QUANTAB_NATIVE_ADDON` names another build, such as one with sanitizers. */
export function addonPath(): string {
  const prebuilt = `../prebuilds/${process.platform}-${process.arch}/quantab.node`;
  return process.env.QUANTAB_NATIVE_ADDON || fileURLToPath(new URL(prebuilt, import.meta.url));
}

export function loadAddon(): Addon {
  try {
    return createRequire(import.meta.url)(addonPath());
  } catch (cause) {
    const [reason] = (cause as Error).message.split("\n");
    const remedy =
      process.platform === "win32"
        ? "On Windows it needs WSL."
        : "Install GCC or Clang, then build or install Quantab again.";
    throw new Error(`The native add-on cannot be loaded (${reason}). ${remedy}`, { cause });
  }
}
