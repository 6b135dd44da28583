/** The selected members learn again from all rows, now that the held-out ones have made their choices. */
import type { Estimate, Labelled, Warning } from "@quantab/core";
import type { Calibrated, Calibrations, HeldOut, LearningTask } from "@quantab/evaluation/tasks/internal";
import { concurrently } from "@quantab/training/internal";
import { lanesFor } from "./lanes.js";
import type { FitEnvironment, Learnt, Refit } from "./member.js";

/** How much coverage a refit may lose by chance. */
const SLACK = 0.02;

/** For each model, its refit; or nothing, if it has none, fails or runs out of time. */
export async function refitAll(
  models: readonly Learnt[],
  rows: Labelled,
  environment: FitEnvironment,
): Promise<{ refits: (Refit | undefined)[]; warnings: Warning[] }> {
  const { seed, signal } = environment;
  const { lanes, threads } = lanesFor(models.length, rows.table, environment);
  const refits = models.map((): Refit | undefined => undefined);
  let ended = 0;
  await concurrently([...models.keys()], lanes, async (i) => {
    if (signal?.aborted) return;
    const quiet = (): void => {};
    const own = { key: `${seed}/refit/${i}`, threads };
    const refit = await models[i]
      .refit?.(rows, { ...environment, ...own, report: quiet, onEpoch: quiet })
      .catch(quiet);
    // One that was cut short is worse than the model that it would replace.
    if (refit && !signal?.aborted) refits[i] = refit;
    environment.report({ phase: "refitting", fraction: ++ended / models.length });
  });
  const count = refits.filter((refit) => !refit).length;
  const message =
    `${count} of the ${models.length} selected models did not learn again from all rows, so they lack the held-out ones. ` +
    (signal?.aborted ? "The time was up." : "They cannot, or they failed.");
  return { refits, warnings: count > 0 ? [{ code: "not_refitted", message, details: { count } }] : [] };
}

/**
 * The calibration for a refit, or nothing if none suits it. A refit has learnt from the held-out rows, so it should
 * cover at least as many of them. It may not where noise is so low that the errors are the model's own.
 */
export function carryCalibration(
  task: LearningTask,
  calibrated: Calibrated,
  { estimate, targets }: HeldOut,
  refitted: Estimate,
): Calibrations | undefined {
  const coverage = (stored: Calibrations, own: Estimate): number => {
    const answers = task.answers(stored);
    const { scores } = answers.score(answers.refine(own), targets);
    return ("coverage90" in scores ? scores.coverage90 : scores.setCoverage90) ?? 1;
  };
  const carried = calibrated.forRefit(estimate, refitted);
  return coverage(carried, refitted) >= coverage(calibrated.stored, estimate) - SLACK ? carried : undefined;
}
