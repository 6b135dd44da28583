/** Loads the compiled add-on, and declares what `native/addon.cc` exports. */
import { createRequire } from "node:module";
import { resolve } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import type { Backend, Handle, KernelChoice } from "./backend.js";
import { readOrEmpty } from "./cores.js";

export interface Addon extends Backend {
  /** Those of this processor, fastest first. */
  instructionSets(): string[];
  /** Fastest first. Those after "none" are slower than float32. */
  matrixUnits(instructionSet: string): string[];
  /** Multiplies and adds in registers alone, as Newton-Schulz would, and says how many operations that was. */
  saturate(rounds: number, ...kernels: KernelChoice): number;
  createPool(threads: number): Handle<"pool">;
}

/** The folder of `prebuilds/` for this process. `maps` lists the files that a Linux process has loaded. */
export function targetName(maps = readOrEmpty("/proc/self/maps")): string {
  // Alpine's name for musl, or the one that it has elsewhere. glibc's file has a version in its name.
  const onMusl = /\/(ld-musl-[^/]+|libc\.so)( \(deleted\))?$/m.test(maps);
  return `${process.platform}-${process.arch}${onMusl ? "-musl" : ""}`;
}

/** `QUANTAB_NATIVE_ADDON` names another file, such as a build with sanitizers, or a copy beside a bundle. */
export function addonPath(): string {
  const named = process.env.QUANTAB_NATIVE_ADDON;
  if (named) return resolve(named);
  return fileURLToPath(new URL(`../prebuilds/${targetName()}/quantab.node`, ownUrl()));
}

/** A CommonJS bundle has no `import.meta`. */
const ownUrl = (): string => import.meta.url ?? pathToFileURL(__filename).href;

/** If it cannot, the error has the `reason`, and the `remedy` that mends it. */
export function loadAddon(): Addon {
  try {
    const path = addonPath();
    return createRequire(path)(path);
  } catch (cause) {
    const { reason, remedy } = diagnose(cause as NodeJS.ErrnoException);
    const message = `The native engine cannot be loaded. ${reason} ${remedy}`;
    throw Object.assign(new Error(message, { cause }), { reason, remedy });
  }
}

function diagnose({ code, message }: NodeJS.ErrnoException): { reason: string; remedy: string } {
  const [target, named] = [targetName(), process.env.QUANTAB_NATIVE_ADDON];
  // A bundler moves this code to a file of another name.
  if (!named && !/\/addon\.[jt]s$/.test(ownUrl())) {
    return {
      reason: "Quantab is in a bundle, which cannot hold its add-on.",
      remedy:
        "Leave Quantab out of the bundle (in esbuild, --packages=external), or set QUANTAB_NATIVE_ADDON " +
        `to a copy of prebuilds/${target}/quantab.node from @quantab/engine-native.`,
    };
  }
  const fault = code === "MODULE_NOT_FOUND" ? "was not built" : `does not load: ${message.split("\n")[0]}`;
  return {
    reason: `Its add-on for ${target}${named ? `, which QUANTAB_NATIVE_ADDON puts at ${named},` : ""} ${fault}.`,
    remedy: `Install ${compilerFor(target)}, then install Quantab from git again, or run \`pnpm build --force\` in its checkout.`,
  };
}

function compilerFor(target: string): string {
  if (target.startsWith("win32")) return "Zig 0.15 (`winget install zig.zig --version 0.15.2`)";
  if (target.startsWith("darwin")) return "GCC or Clang (`xcode-select --install`)";
  return `GCC or Clang (\`${target.endsWith("musl") ? "apk add" : "apt install"} g++\`)`;
}
