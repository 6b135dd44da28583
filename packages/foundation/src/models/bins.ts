/** TabPFN's distribution: uniform within each bin, and half-normal beyond the inner borders of the two ends. */
import { normalQuantile } from "@quantab/core";
import { logSoftmax, oneHot } from "@quantab/tensor";
import { softmax } from "../context/softmax.js";
import type { Pretrained } from "./family.js";

/** Reads logits over the bins between `borders`. Half of an end bin's mass lies within its own width. */
export function binnedDistribution(
  borders: Float32Array,
  temperature: number,
): Required<Pick<Pretrained, "mean" | "quantiles" | "loss">> {
  const last = borders.length - 2;
  const widthOf = (bin: number): number => borders[bin + 1] - borders[bin];
  /** The point at `distance` standard deviations into an end bin's tail. */
  const inTail = (bin: number, distance: number): number => {
    const offset = (distance * widthOf(bin)) / normalQuantile(0.75);
    return bin === 0 ? borders[1] - offset : borders[last] + offset;
  };
  const means = Float64Array.from({ length: last + 1 }, (_, bin) =>
    bin === 0 || bin === last ? inTail(bin, Math.sqrt(2 / Math.PI)) : borders[bin] + widthOf(bin) / 2,
  );
  return {
    loss(logits, targets) {
      const bins = targets.expand(-1).greater(borders.slice(1, -1)).sum(-1);
      return logSoftmax(logits)
        .mul(oneHot(bins, last + 1))
        .sum(-1)
        .neg();
    },
    mean: (logits) => softmax(logits, temperature).reduce((total, mass, bin) => total + mass * means[bin], 0),
    quantiles(logits, levels) {
      const masses = softmax(logits, temperature);
      let [bin, below] = [0, 0];
      return levels.map((level) => {
        while (bin < last && below + masses[bin] < level) below += masses[bin++];
        const share = (level - below) / masses[bin];
        if (bin === 0) return inTail(bin, normalQuantile(1 - share / 2));
        return bin === last
          ? inTail(bin, normalQuantile((1 + share) / 2))
          : borders[bin] + share * widthOf(bin);
      });
    },
  };
}
