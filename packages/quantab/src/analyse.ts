/** A fit that also records the analysis of Rudenko et al. (arXiv:2610.13909, Sections 4 and 5). */
import { createGenerator, type Dataset, type Json, type OptionValues } from "@quantab/core";
import {
  compareNoise,
  type NoiseAgreement,
  recordTrajectory,
  type Trajectory,
} from "@quantab/evaluation/comparison";
import { checkAnalysis } from "./analyse/options.js";
import { observe } from "./analyse/reference.js";
import { choose } from "./fit/choices.js";
import type { FitOptions } from "./fit/options.js";
import { type FittedModel, fit } from "./fit.js";
import { withBuiltIns } from "./registry.js";

export { checkAnalysis };

/** What a study stores with a run. */
export interface RunAnalysis {
  /** Where each row's uncertainty came from. */
  readonly reference: string;
  readonly trajectory: Trajectory;
  /** For seed 0 alone, and only if the objective estimates the noise. */
  readonly noise: NoiseAgreement | null;
}

/**
 * The model is the one that `fit(dataset.train, options)` gives. The analysis is null unless that is a single
 * network, since nothing else has one sequence of epochs.
 */
export async function analyse(
  dataset: Dataset,
  options: FitOptions,
  settings: OptionValues,
): Promise<{ model: FittedModel; analysis: Json }> {
  const { cohorts, uncertainty } = checkAnalysis(settings);
  const { preset, backbone, estimator } = choose(options, withBuiltIns(options.plugins));
  if (estimator || (backbone ? backbone.pack : preset !== "paper")) {
    return { model: await fit(dataset.train, options), analysis: null };
  }
  const { seed = 0 } = options;
  const { reference, validation, test } = await observe(dataset, uncertainty, options);
  const recorder = recordTrajectory({
    validation,
    test,
    cohorts,
    generator: createGenerator(seed).fork("cohorts"),
  });
  const model = await fit(dataset.train, {
    ...options,
    async onEpoch(predict) {
      recorder.record({ validation: await predict(validation.table), test: await predict(test.table) });
    },
  });
  // A constant target trains no network.
  if (model.summary.curve.length === 0) return { model, analysis: null };

  const estimate = seed === 0 ? model.noiseVariance(test.table) : undefined;
  const noise = estimate ? compareNoise(Float64Array.from(estimate), test.variances) : null;
  const analysis: RunAnalysis = { reference, trajectory: recorder.trajectory(), noise };
  return { model, analysis: analysis as unknown as Json };
}
