/** `fit`, in the form in which a study's analysis calls it. */
import type { Dataset, Json, OptionValues } from "@quantab/core";
import { choose } from "@quantab/portfolio/internal";
import { checkAnalysis as checkSettings, watchFit } from "@quantab/study/internal";
import { checkConfiguration, type FitOptions } from "./fit/options.js";
import { type FittedModel, fit } from "./fit.js";
import { withBuiltIns } from "./registry.js";

export function checkAnalysis(settings: OptionValues): void {
  const { uncertainty } = checkSettings(settings);
  if (typeof uncertainty === "object") checkConfiguration(uncertainty);
}

/** The analysis is null unless the model is a single network, since nothing else has one sequence of epochs. */
export async function analyse(
  dataset: Dataset,
  options: FitOptions,
  settings: OptionValues,
): Promise<{ model: FittedModel; analysis: Json; analysisSeconds?: number }> {
  const { target, categorical, ignore, text, plugins, engine, threads, signal, seed = 0 } = options;
  const { preset, backbone, estimator, members } = choose(options, withBuiltIns(plugins));
  if (estimator || members || (backbone ? backbone.pack : preset !== "paper")) {
    return { model: await fit(dataset.train, options), analysis: null };
  }
  return watchFit(dataset, checkSettings(settings), {
    seed,
    watched: (onEpoch) => fit(dataset.train, { ...options, onEpoch }),
    async reference(config) {
      const shared = { target, categorical, ignore, text, plugins, engine, threads, signal };
      const model = await fit(dataset.train, { ...checkConfiguration(config), ...shared });
      signal?.throwIfAborted();
      return model;
    },
  });
}
