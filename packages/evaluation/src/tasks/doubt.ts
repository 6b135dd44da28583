/** Whether a gain on the held-out rows is more than their noise. */
import { deviation } from "@quantab/core";

const BLOCKS = 20;

/**
 * Whether `gainUnder` the rows' weights exceeds so many of its standard errors, by the jackknife over 20 blocks of rows.
 * That needs no loss for each row, so it serves AUC and F1 too.
 */
export function isClearGain(
  gainUnder: (weights: Float64Array) => number,
  { targets, weights = targets.map(() => 1) }: { targets: Float64Array; weights?: Float64Array },
  errors: number,
): boolean {
  const blocks = Math.min(BLOCKS, targets.length);
  const gain = gainUnder(weights);
  if (!(gain > 0) || blocks < 2) return false;
  const gains = Float64Array.from({ length: blocks }, (_, block) =>
    gainUnder(weights.map((weight, row) => (row % blocks === block ? 0 : weight))),
  );
  return gain > errors * Math.sqrt(blocks - 1) * deviation(gains);
}
