/** `fit`, in the form in which a study calls it. */
import { createRequire } from "node:module";
import {
  createGenerator,
  DataError,
  type Dataset,
  type HasDefinition,
  type Json,
  type Task,
} from "@quantab/core";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import type { Model } from "@quantab/model";
import { choose, loneChoices } from "@quantab/portfolio/internal";
import type { Job, JobResult, Parts, Trainer } from "@quantab/study";
import type { Config, Metrics } from "@quantab/study/store";
import type { Engine } from "@quantab/tensor/internal";
import { TRAINING_OPTIONS } from "@quantab/training";
import { analyse, checkAnalysis } from "./analyse.js";
import { checkConfiguration } from "./fit/options.js";
import { fit } from "./fit.js";
import { withBuiltIns } from "./registry.js";

/** Its runs share `engine`, and take one of its threads each. */
export function createTrainer(engine: Engine | undefined, plugins: readonly HasDefinition[] = []): Trainer {
  return {
    version: createRequire(import.meta.url)("../package.json").version,
    parts: (config, task) => partsOf(config, plugins, task),
    checkAnalysis,
    async run(job: Job, dataset: Dataset, signal: AbortSignal): Promise<JobResult> {
      const { train, validation, task, target, categorical, ignore, text } = dataset;
      const data = {
        validation: validation.rows > 0 ? validation : undefined,
        task,
        target,
        categorical,
        ignore,
        text,
      };
      const options = {
        ...checkConfiguration(job.config),
        ...data,
        seed: job.seed,
        plugins,
        engine,
        threads: 1,
        signal,
      };
      const { model, ...analysed } = job.final?.analysis
        ? await analyse(dataset, options, job.final.analysis)
        : { model: await fit(train, options), analysis: null };
      const score = model.summary.validationError;
      if (!job.final) return { score, selected: selectMembers(job, model, plugins) };
      return { score, final: { ...(await evaluate(model, dataset, job.final)), ...analysed } };
    },
  };
}

/** The plugins that `fit` trains for a configuration. */
export function partsOf(config: Config, plugins: readonly HasDefinition[], task: Task = "regression"): Parts {
  const chosen = choose(checkConfiguration(config), withBuiltIns(plugins));
  if (chosen.estimator) return { backbone: chosen.estimator };
  if (!chosen.backbone && (chosen.members || chosen.preset !== "paper")) return {};
  return { ...loneChoices(chosen, task), training: TRAINING_OPTIONS };
}

/** For a pack that lists its members as `configurations`: the same, with those alone that the ensemble kept. */
function selectMembers(
  { config, seed }: Job,
  model: Model,
  plugins: readonly HasDefinition[],
): Config | undefined {
  const { backbone } = choose(config, withBuiltIns(plugins));
  if (!backbone?.pack || !("configurations" in backbone.options)) return undefined;
  const kept = new Set(model.summary.members.map(({ position }) => position));
  const configurations = backbone.pack
    .members(createGenerator(seed).fork("pack"))
    .flatMap((member, position) => (kept.has(position) ? (member.backbone.configurations as Json[]) : []));
  return { ...config, backbone: { name: backbone.name, ...backbone.given, configurations } };
}

async function evaluate(
  model: Model,
  dataset: Dataset,
  { predictions: predict, binaryMetric }: Required<Job>["final"],
): Promise<Required<JobResult>["final"]> {
  const { rows: _, ...all } = (await model.evaluate(dataset.test)).scores;
  // The AUC of a single class is null.
  let test = Object.fromEntries(Object.entries(all).filter(([, value]) => value !== null)) as Metrics;
  if (binaryMetric === "auc" && model.classes?.length === 2) {
    if (!("auc" in test))
      throw new DataError("The test rows have one class, and so no AUC.", { code: "one_class" });
    test = { ...test, aucError: 1 - test.auc };
  }
  const scores = {
    validation: { [taskOf(model).metric.key]: model.summary.validationError },
    test,
  };
  if (!predict) return scores;
  const predictions = {
    validation: (await model.predictAsync(dataset.validation)).predictions,
    test: (await model.predictAsync(dataset.test)).predictions,
  };
  return { ...scores, predictions };
}
