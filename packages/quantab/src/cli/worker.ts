import { runWorker } from "@quantab/study";
import { createTrainer } from "../bench-trainer.js";
import { resolveEngine } from "../engines.js";
import { queueAt } from "./bench.js";
import type { ModelFlags } from "./flags.js";
import { loadPlugins } from "./plugins.js";
import { printWarnings } from "./print.js";

interface WorkerFlags extends ModelFlags {
  readonly queue: string;
  readonly lock: number;
}

export async function runWorkerCommand(flags: WorkerFlags): Promise<void> {
  const plugins = await loadPlugins(flags.plugin);
  const { engine, warnings } = await resolveEngine(flags.engine, flags.threads);
  printWarnings(warnings);
  const trainer = createTrainer(engine, plugins);
  const concurrency = flags.threads ?? engine.threads;
  // The first signal hands its runs back to the queue; a second ends the process as usual.
  const stop = new AbortController();
  for (const name of ["SIGINT", "SIGTERM"]) process.once(name, () => stop.abort());
  const log = (line: string): void => void process.stderr.write(`${line}\n`);
  await runWorker({
    queue: queueAt(flags.queue),
    trainer,
    concurrency,
    lockMs: 1000 * flags.lock,
    signal: stop.signal,
    onReady: (address) => log(`Taking runs from ${address}, ${concurrency} at a time.`),
    onRun({ dataset, state, seconds, job }) {
      const { backbone, objective } = trainer.parts(job.config);
      const run = [backbone?.name, objective?.name, job.final ? `seed ${job.seed}` : "a trial"]
        .filter(Boolean)
        .join(", ");
      log(`${JSON.stringify(dataset)}: ${state} in ${seconds.toFixed(1)} s (${run})`);
    },
    onWarning: (warning) => printWarnings([warning]),
  });
}
