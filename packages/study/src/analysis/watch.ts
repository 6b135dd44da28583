/** Records the analysis of Rudenko et al. (arXiv:2610.13909, Sections 4 and 5) while one network trains. */
import { createGenerator, type Dataset, type Json, type Table } from "@quantab/core";
import {
  compareNoise,
  type NoiseAgreement,
  recordTrajectory,
  type Trajectory,
} from "@quantab/evaluation/comparison";
import type { Config } from "../records.js";
import type { AnalysisOptions } from "./options.js";
import { type NoiseModel, observe } from "./reference.js";

/** What a study stores with a run. */
export interface RunAnalysis {
  /** Where each row's uncertainty came from. */
  readonly reference: string;
  readonly trajectory: Trajectory;
  /** For seed 0 alone, and only if the objective estimates the noise. */
  readonly noise: NoiseAgreement | null;
}

type OnEpoch = (predict: (table: Table) => Promise<Float64Array>) => Promise<void>;

/** The trainer's side of an analysis. */
interface Fits<Model> {
  readonly seed: number;
  /** Fits the run's own model, and calls `onEpoch` after each epoch. */
  watched(onEpoch: OnEpoch): Promise<Model>;
  /** Fits another configuration to the training rows alone. */
  reference(config: Config): Promise<NoiseModel>;
}

/** `analysisSeconds` is what the reference model and the watching took. */
export async function watchFit<Model extends NoiseModel>(
  dataset: Dataset,
  { cohorts, uncertainty }: AnalysisOptions,
  fits: Fits<Model>,
): Promise<{ model: Model; analysis: Json; analysisSeconds?: number }> {
  let analysisSeconds = 0;
  const aside = <Value>(work: () => Promise<Value>): Promise<Value> => {
    const start = performance.now();
    return work().finally(() => {
      analysisSeconds += (performance.now() - start) / 1000;
    });
  };
  const { reference, validation, test } = await aside(() => observe(dataset, uncertainty, fits.reference));
  const generator = createGenerator(fits.seed).fork("cohorts");
  const recorder = recordTrajectory({ validation, test, cohorts, generator });
  let epochs = 0;
  const model = await fits.watched((predict) =>
    aside(async () => {
      recorder.record({ validation: await predict(validation.table), test: await predict(test.table) });
      epochs++;
    }),
  );
  // A constant target trains no network.
  if (epochs === 0) return { model, analysis: null, analysisSeconds };

  const estimate = fits.seed === 0 ? model.noiseVariance(test.table) : undefined;
  const noise = estimate ? compareNoise(Float64Array.from(estimate), test.variances) : null;
  const analysis: RunAnalysis = { reference, trajectory: recorder.trajectory(), noise };
  return { model, analysis: analysis as unknown as Json, analysisSeconds };
}
