import type { HasDefinition } from "@quantab/core";
import { loaders } from "@quantab/datasets/loaders";
import { foundationModels } from "@quantab/foundation";
import { TRAINED_PLUGINS } from "./fit/choices.js";

/** Every built-in plugin, then the user's, which hide built-in ones of the same name. */
export function withBuiltIns(plugins: readonly HasDefinition[] = []): HasDefinition[] {
  return [...TRAINED_PLUGINS, ...foundationModels, ...loaders, ...plugins];
}
