import type { HasDefinition } from "@quantab/core";
import { loaders } from "@quantab/datasets/loaders";
import { TRAINED_PLUGINS } from "@quantab/portfolio/internal";
import { testTimeModels } from "@quantab/test-time";

/** Every built-in plugin, then the user's, which hide built-in ones of the same name. */
export function withBuiltIns(plugins: readonly HasDefinition[] = []): HasDefinition[] {
  return [...TRAINED_PLUGINS, ...testTimeModels, ...loaders, ...plugins];
}
