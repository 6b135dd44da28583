/** From an objective's distribution to its quantiles at the knot levels, as `knotReader` reads them. */
import { type Distribution, KNOT_LEVELS, normalQuantile } from "@quantab/core";
import { knotReader } from "@quantab/model/internal";
import type { Tensor } from "@quantab/tensor";
import { constant, integers, type Value, where } from "./value.js";

const KNOTS = KNOT_LEVELS.length;
const BISECTIONS = 20;
const LEAST_SHARE = 1e-4;

/** The tensors that a distribution needs, and the way from their values to the knots: [N, K, 7], in scaled units. */
export function knotsOf(distribution: Distribution): {
  outputs: readonly Tensor[];
  read(parts: readonly Value[]): Value;
} {
  const plain = knotReader(distribution);
  const [, members, width] = plain.outputs[0].shape;
  const read = (given: readonly Value[]): Value => {
    const parts = given.map((part) => part.reshape([0, members, width]));
    switch (distribution.kind) {
      case "quantiles":
      case "samples": {
        // The knots of 0, 1, 2, … are the ranks at which any row's lie.
        const ranks = plain.read([new Float64Array(width).map((_, i) => i)], 0);
        return atRanks(sorted(parts[0], width), Array.from(ranks));
      }
      case "histogram":
        return sorted(ofHistogram(parts, width), KNOTS);
      case "mixture":
        return sorted(ofMixture(parts), KNOTS);
    }
  };
  return { outputs: plain.outputs, read };
}

function sorted(values: Value, length: number): Value {
  return values.takeAlong(values.argsort(length));
}

function atRanks(values: Value, ranks: readonly number[]): Value {
  const [low, high] = [Math.floor, Math.ceil].map((round) => values.gather(ranks.map(round), -1));
  return low.add(high.sub(low).mul(ranks.map((rank) => rank % 1)));
}

/** [N, K, Q] becomes [N, K, 1, Q], which broadcasts against the knots down a column. */
const acrossKnots = (values: Value): Value => values.apply("Unsqueeze", [integers([2])]);
const column = (values: readonly number[]): Value => constant(values, "double", [KNOTS, 1]);

function ofHistogram([probabilities, centres]: readonly Value[], bins: number): Value {
  const totals = probabilities.apply("CumSum", [integers(-1)]);
  const passed = acrossKnots(totals).less(column(KNOT_LEVELS));
  const bin = passed
    .to("int64")
    .reduce("Sum", [-1], false)
    .min(bins - 1);
  const mass = probabilities.takeAlong(bin);
  const share = constant(KNOT_LEVELS).sub(totals.takeAlong(bin).sub(mass)).div(mass).min(1);
  const [left, right] = [bin.sub(1).max(0), bin.add(1).min(bins - 1)].map((neighbour) =>
    centres.takeAlong(neighbour).add(centres.takeAlong(bin)).div(2),
  );
  return left.add(share.mul(right.sub(left)));
}

function ofMixture(parts: readonly Value[]): Value {
  const [shares, means, deviations] = parts.map(acrossKnots);
  const used = shares.greater(LEAST_SHARE);
  const [weights, units] = [where(used, shares, 0), deviations.max(Number.MIN_VALUE)];
  const own = means.add(deviations.mul(column(KNOT_LEVELS.map(normalQuantile))));
  let low = where(used, own, Infinity).reduce("Min", [-1]);
  let high = where(used, own, -Infinity).reduce("Max", [-1]);
  for (let round = 0; round < BISECTIONS; round++) {
    const middle = low.add(high).div(2);
    const x = middle.sub(means).div(units);
    const odds = x.mul(-1.5976).mul(x.mul(x).mul(0.04417).add(1)).apply("Exp");
    const isShort = weights.div(odds.add(1)).reduce("Sum", [-1]).less(column(KNOT_LEVELS));
    [low, high] = [where(isShort, middle, low), where(isShort, high, middle)];
  }
  return low.add(high).div(2).reshape([0, 0, KNOTS]);
}
