/** Sets for rows that come later than the held-out ones. */
import { weightedMean } from "@quantab/core/internal";
import type { ClassRows } from "./rows.js";
import { conformalSets, fitSets, MISS_RATES, thresholdAt } from "./sets.js";

const MOST_STRETCH = 2;
const PROBED_RATE = 0.1;

/**
 * Each class takes its lowest threshold of any period. And where one period's sets miss more of another's rows than
 * they should, every miss rate is divided by that excess.
 */
export function thresholdsAhead(periods: readonly ClassRows[]): number[][] {
  const each = periods.map(fitSets);
  const missed = each.flatMap((sets) =>
    periods.map(({ probabilities, targets, weights }) =>
      weightedMean(
        Float64Array.from(conformalSets(sets, probabilities, 1 - PROBED_RATE), (set, row) =>
          Number(!set.includes(targets[row])),
        ),
        Float64Array.from(weights),
      ),
    ),
  );
  const stretch = Math.min(MOST_STRETCH, Math.max(1, Math.max(...missed) / PROBED_RATE));
  return each[0].thresholds.map((_, label) =>
    MISS_RATES.map((rate) =>
      Math.min(...each.map(({ thresholds }) => thresholdAt(thresholds[label], rate / stretch))),
    ),
  );
}
