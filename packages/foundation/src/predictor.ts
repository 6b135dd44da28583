import type { Estimate, Predictor, Table } from "@quantab/core";
import type { Runner, Work } from "./context/runner.js";

/** Holds memory on an engine. */
export interface Holder {
  dispose(): void;
}

/** A predictor has no `dispose`, so its share of the engine is given back once it has been collected. */
const abandoned = new FinalizationRegistry((holders: readonly Holder[]) => {
  for (const holder of holders) holder.dispose();
});

/** Carries out `work` on demand. None of the `holders` may refer to it. */
export function createPredictor(
  runner: Runner,
  work: (table: Table, spread: boolean) => Work<Estimate>,
  holders: readonly Holder[],
): Predictor {
  abandoned.register(work, holders);
  let queue: Promise<unknown> = Promise.resolve();
  return {
    estimate: (table, { spread }) => runner.finish(work(table, spread)),
    estimateAsync(table, { spread }) {
      // Calls take turns: at once, each would build its own copy of the caches.
      const turn = queue.then(() => runner.finishAsync(work(table, spread)));
      // The handlers share this scope, so `work` is not collected before the turn is over.
      queue = turn.catch(() => undefined);
      return turn;
    },
  };
}
