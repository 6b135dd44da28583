import { tune } from "../tune.js";
import { spareCheckpoint } from "./checkpoints.js";
import { printFit } from "./fit.js";
import { fitOptionsOf } from "./fit-options.js";
import type { FitFlags } from "./flags.js";
import { print } from "./print.js";
import { showStudyProgress } from "./study-progress.js";

interface TuneFlags extends FitFlags {
  readonly trials: number;
  readonly study: string;
}

export async function runTune(data: string, flags: TuneFlags): Promise<void> {
  const options = await fitOptionsOf(flags);
  await spareCheckpoint(flags.out, options);
  const progress = showStudyProgress(process.stderr);
  const { study, trials } = flags;
  const model = await tune(data, { ...options, study, trials, onProgress: progress.update }).finally(
    progress.clear,
  );
  await model.save(flags.out);
  const done = model.trials.length;
  const origin =
    done > 0 ? `The best of ${done} ${done === 1 ? "trial" : "trials"}` : "A trial that was cut short";
  print(`${origin}, as a file for "fit --config":`, JSON.stringify(model.config), "");
  printFit(model, flags.out);
}
