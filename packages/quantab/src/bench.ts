import { existsSync, statSync } from "node:fs";
import { DataError, type HasDefinition, listNames, type Warning } from "@quantab/core";
import type { Plan, PlanSummary, QueueOptions, StudyProgress } from "@quantab/study";
import { createTrainer } from "./bench-trainer.js";
import { resolveEngine } from "./engines.js";
import { readBytes } from "./files.js";
import type { FitOptions } from "./fit/options.js";
import { withBuiltIns } from "./registry.js";

/** What `bench` can be told. */
export interface BenchOptions extends Pick<FitOptions, "engine"> {
  /** The folder that keeps the results. Given the same one again, the study resumes. */
  readonly study: string;
  /** Hands the runs to the workers of this queue. */
  readonly queue?: QueueOptions;
  /** Plugins that the plan may name, beside the built-in ones. */
  readonly plugins?: readonly HasDefinition[];
  /** Runs at once, on one thread each. By default, as many as the process may use. No result depends on it. */
  readonly threads?: number;
  /** Stops the study, and `bench` rejects. The finished runs are kept. */
  readonly signal?: AbortSignal;
  /** Called after each run, and once a second. */
  readonly onProgress?: (progress: StudyProgress) => void;
  /** Called as each warning arises. */
  readonly onWarning?: (warning: Warning) => void;
}

/**
 * Runs datasets × methods × seeds, tuning each method on each dataset first. `plan` is a plan, the path of
 * one in JSON, or the name of a shipped one.
 *
 * @example await bench({ extends: "figure-1", methods: [{ objective: "mine" }] }, { study: "mine", plugins: [mine] });
 */
export async function bench(plan: Plan | string, options: BenchOptions): Promise<PlanSummary> {
  const { study: folder, queue, plugins, threads, signal, onProgress, onWarning } = options;
  const { runPlan } = await import("@quantab/study");
  const read = await readPlan(plan);
  // A coordinator trains nothing, so it needs no engine.
  const { engine, warnings = [] } = queue ? {} : await resolveEngine(options.engine, threads);
  for (const warning of warnings) onWarning?.(warning);
  const summary = await runPlan({
    ...{ plan: read, folder, queue, signal, onProgress, onWarning },
    trainer: createTrainer(engine, plugins),
    loaders: withBuiltIns(plugins),
    concurrency: threads ?? engine?.threads ?? 1,
  });
  return { ...summary, warnings: [...warnings, ...summary.warnings] };
}

/** A file comes before a shipped plan of the same name. A folder does not, as it may be that plan's study. */
export async function readPlan(plan: Plan | string): Promise<Plan> {
  if (typeof plan !== "string") return plan;
  if (!existsSync(plan) || statSync(plan).isDirectory()) {
    const { plans } = await import("@quantab/study");
    if (Object.hasOwn(plans, plan)) return plans[plan];
    const choices = Object.keys(plans);
    const message = `There is no plan ${JSON.stringify(plan)}. Name a JSON file, or one of ${listNames(choices)}.`;
    throw new DataError(message, { code: "missing_file", path: plan, choices });
  }
  const text = new TextDecoder().decode(await readBytes(plan, "plan"));
  try {
    return JSON.parse(text);
  } catch (cause) {
    throw new DataError(`The plan ${plan} is not JSON. ${(cause as Error).message}.`, { code: "bad_plan" });
  }
}
