import { allFinite, createContender, divergedError, type Snapshot, type Split } from "./contender.js";
import type { Selected, TrainingResult, WatchedContext } from "./result.js";
import type { Recipe } from "./setup.js";

/** Trains one network until it stops, and keeps its best epoch. */
export async function trainNetwork(
  recipe: Recipe,
  split: Split,
  context: WatchedContext,
): Promise<TrainingResult> {
  const contender = await createContender(recipe, split, context);
  const curve: number[] = [];
  try {
    do {
      await contender.advance(context.signal);
      if (!contender.latest || !contender.best) break;
      curve.push(contender.latest.error);
      await context.onEpoch?.(curve.length, contender.best.error, contender.trainer);
    } while (!contender.finished && !context.signal?.aborted);

    const { best, latest, diverged } = contender;
    if (!best) throw divergedError();
    const last = latest && latest !== best ? await alone(latest) : undefined;
    const message = `Training diverged in epoch ${curve.length + 1}, so epoch ${best.epoch} is kept. Try lower rates.`;
    return {
      picks: [await alone(best)],
      last: last && allFinite(last.weights) ? last : undefined,
      curve,
      warnings: diverged ? [{ code: "diverged", message }] : [],
    };
  } finally {
    contender.trainer.dispose();
  }
}

async function alone(snapshot: Snapshot): Promise<Selected> {
  return { snapshot, weights: await snapshot.weights(), member: 0, share: 1 };
}
