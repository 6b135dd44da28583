import { QuantabError, UsageError } from "@quantab/core";
import { countPlan, type QueueOptions } from "@quantab/study";
import { bench, readPlan } from "../bench.js";
import { createTrainer } from "../bench-trainer.js";
import { withBuiltIns } from "../registry.js";
import type { ModelFlags } from "./flags.js";
import { loadPlugins } from "./plugins.js";
import { aligned, figure, print, printWarnings } from "./print.js";
import { showStudyProgress } from "./study-progress.js";

interface BenchFlags extends ModelFlags {
  readonly study?: string;
  readonly queue?: string;
  readonly dryRun?: boolean;
}

const FAILURES_SHOWN = 10;

/** The environment keeps a password out of the shell's history and the list of processes. */
export function queueAt(url: string): QueueOptions {
  return { url, password: process.env.QUANTAB_QUEUE_PASSWORD || undefined };
}

export async function runBench(plan: string, flags: BenchFlags): Promise<void> {
  const { study, engine, threads } = flags;
  const plugins = await loadPlugins(flags.plugin);
  if (flags.dryRun) {
    const trainer = createTrainer(undefined, plugins);
    const size = countPlan({
      plan: await readPlan(plan),
      folder: study,
      trainer,
      loaders: withBuiltIns(plugins),
    });
    const { datasets, splits, methods, trials, results, done } = size;
    const counts = { datasets, "splits of each": splits, methods, trials, "final runs": results };
    print(
      ...aligned(
        Object.entries({ ...counts, "runs in all": trials + results, "runs left": trials + results - done }),
      ),
    );
    return;
  }
  if (study === undefined) {
    throw new UsageError(
      "Name the folder that keeps the results with --study, or count the runs with --dry-run.",
      {
        code: "bad_option",
      },
    );
  }
  const progress = showStudyProgress(process.stderr);
  const { ran, results, failures } = await bench(plan, {
    ...{ study, engine, threads, plugins, onProgress: progress.update },
    queue: flags.queue === undefined ? undefined : queueAt(flags.queue),
    onWarning(warning) {
      progress.clear();
      printWarnings([warning]);
    },
  }).finally(progress.clear);
  print(
    `Made ${figure(ran)} runs. ${study} holds ${figure(results)} results, for "quantab rank" and "quantab report".`,
  );
  if (failures.length === 0) return;
  printWarnings(
    failures.slice(0, FAILURES_SHOWN).map(({ method, dataset, fold, seed, error }) => ({
      code: "failed_run",
      message: `"${method}" failed on "${dataset}", split ${fold}${seed === null ? "" : `, seed ${seed}`}. ${error}`,
    })),
  );
  throw new QuantabError(
    `Results are missing, for ${figure(failures.length)} ${failures.length === 1 ? "failure" : "failures"}. ` +
      '"quantab export --list failures" lists them, and resuming tries them again.',
    { code: "failed_runs" },
  );
}
