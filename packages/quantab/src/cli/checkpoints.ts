/** The checkpoints that a command may read, so that no output replaces one. */
import { readFile, stat } from "node:fs/promises";
import type { PluginSpec } from "@quantab/core";
import { checkpointPaths } from "@quantab/foundation/internal";
import { partsOf, readModel } from "@quantab/model/internal";
import { checkDistinct, isModelFile } from "../files.js";
import type { FitOptions } from "../fit/options.js";

/** Those that the flag names, and those that the command's first argument does, if it is a model. */
export async function checkpointsOf(path: string, flag = ""): Promise<string[]> {
  return [...checkpointPaths(flag), ...(await recordedCheckpoints(path))];
}

/** A configuration file may name a checkpoint too, which is known only once it has been read. */
export function spareCheckpoint(out: string, options: FitOptions): Promise<void> {
  const specs = [options, ...(options.members ?? [])].map((member) => member !== "preset" && member.backbone);
  return checkDistinct(
    out,
    specs.flatMap((spec) => checkpointPaths(`${(spec as PluginSpec | undefined)?.checkpoint ?? ""}`)),
  );
}

/** The weights that a foundation model will look for, if `path` is one. A pipe can be read only once, so is not. */
async function recordedCheckpoints(path: string): Promise<string[]> {
  if (!(await stat(path).catch(() => undefined))?.isFile() || !(await isModelFile(path))) return [];
  try {
    return partsOf(readModel(await readFile(path))).flatMap(({ estimator, state }) => {
      const recorded = (state as { checkpoint?: { path: string } } | null)?.checkpoint;
      return recorded ? [recorded.path, ...checkpointPaths(`${estimator?.checkpoint}`)] : [];
    });
  } catch {
    // Opening it will say what is wrong.
    return [];
  }
}
