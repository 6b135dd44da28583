/** Which rows each step sees. */
import type { Generator } from "@quantab/core";

/** Consecutive steps with one batch size. */
export interface Stretch {
  readonly batch: number;
  readonly steps: number;
}

/** An epoch's full batches, then its short last one if that is kept. */
export function epochStretches(
  rows: number,
  batch: number,
  epochSteps: number,
  dropLast: boolean,
): Stretch[] {
  if (epochSteps > 0) return [{ batch, steps: epochSteps }];
  const full = { batch, steps: Math.floor(rows / batch) };
  return dropLast || rows % batch === 0 ? [full] : [full, { batch: rows % batch, steps: 1 }];
}

/** Endless shuffles of the rows, in one lane for each member that has batches of its own. */
export interface Shuffles {
  /** The next row numbers, [steps, lanes, batch]. */
  take(stretch: Stretch): Int32Array;
  /** Drops what is left of the current shuffles. */
  restart(): void;
}

export function createShuffles(rows: number, lanes: number, generator: Generator): Shuffles {
  let orders: Int32Array[] = [];
  let used = rows;
  return {
    take({ batch, steps }) {
      const taken = new Int32Array(steps * lanes * batch);
      for (let step = 0; step < steps; step++) {
        if (used + batch > rows) {
          orders = Array.from({ length: lanes }, () => generator.permutation(rows));
          used = 0;
        }
        for (const [lane, order] of orders.entries()) {
          taken.set(order.subarray(used, used + batch), (step * lanes + lane) * batch);
        }
        used += batch;
      }
      return taken;
    },
    restart() {
      used = rows;
    },
  };
}
