/** Independent networks that meet after each epoch, to choose an ensemble of their snapshots (TabPack). */
import type { Pack } from "@quantab/core";
import { blend, greedy } from "@quantab/ensembles";
import { scoringOf } from "@quantab/evaluation/tasks/internal";
import { concurrently } from "./concurrently.js";
import { allFinite, type Contender, createContender, divergedError, type Split } from "./contender.js";
import type { Selected, TrainingResult, WatchedContext } from "./result.js";
import type { Recipe } from "./setup.js";

/**
 * After each epoch, selects greedily from the current ensemble, the finished members' best snapshots and the
 * running members' latest ones. The result replaces the ensemble if its validation error is lower.
 */
export async function trainPack(
  recipes: readonly Recipe[],
  rule: Pick<Pack, "ensembleSize" | "patience">,
  split: Split,
  context: WatchedContext,
): Promise<TrainingResult> {
  const { engine, signal, precision, threads: lanes = engine.threads } = context;
  const { targets, weights } = split.validation;
  const { scoring = scoringOf(split.train.classes) } = split;
  const errorOf = (predictions: Float64Array): number => scoring.error(predictions, targets, weights);
  const contenders: (Contender | undefined)[] = recipes.map(() => undefined);
  const curve: number[] = [];
  let ensemble = { picks: [] as TrainingResult["picks"], error: Infinity, epoch: 0 };

  const advance = async (member: number): Promise<void> => {
    // The very first member always has its turn, so that a stopped run still has a model.
    if (signal?.aborted && (member > 0 || curve.length > 0)) return;
    const threads = recipes.length < lanes ? lanes : 1;
    const own = { engine, precision, threads, seed: `${context.seed}/${member}` };
    contenders[member] ??= await createContender(recipes[member], split, own);
    await contenders[member].advance(signal);
    if (contenders[member].finished) contenders[member].trainer.dispose();
  };

  const select = async (epoch: number): Promise<void> => {
    const offered = (finished: boolean): Omit<Selected, "weights">[] =>
      contenders.flatMap((contender, member) => {
        const snapshot = contender?.finished === finished && (finished ? contender.best : contender.latest);
        return snapshot ? [{ snapshot, member, share: 0 }] : [];
      });
    const pool = [...ensemble.picks, ...offered(true), ...offered(false)];
    if (pool.length === 0) throw divergedError();
    const predictions = pool.map(({ snapshot }) => snapshot.predictions);
    const shares = greedy(predictions, errorOf, { rounds: rule.ensembleSize });
    const error = errorOf(blend(predictions, shares));
    curve.push(error);
    if (error >= ensemble.error) return;
    const chosen = pool.map((pick, i) => ({ ...pick, share: shares[i] })).filter(({ share }) => share > 0);
    const picks = await Promise.all(
      chosen.map(async (pick) => ({ ...pick, weights: await pick.snapshot.weights() })),
    );
    if (picks.every(({ weights }) => allFinite(weights))) ensemble = { picks, error, epoch };
  };

  try {
    for (let epoch = 1; ; epoch++) {
      const running = [...recipes.keys()].filter((member) => !contenders[member]?.finished);
      if (running.length === 0) break;
      await concurrently(running, lanes, advance);
      await select(epoch);
      await context.onEpoch?.(epoch, ensemble.error);
      if (signal?.aborted || (recipes[0].training.earlyStopping && epoch - ensemble.epoch >= rule.patience))
        break;
    }
  } finally {
    for (const contender of contenders) contender?.trainer.dispose();
  }
  const lost = contenders.filter((contender) => contender?.diverged).length;
  const message = `${lost} of the pack's ${recipes.length} members diverged; only their earlier epochs count.`;
  return { picks: ensemble.picks, curve, warnings: lost > 0 ? [{ code: "diverged", message }] : [] };
}
