/** Turns members towards what the task's metric is lowest at. Without an estimand, everything here is as it was given. */
import type { Estimator, Labelled } from "@quantab/core";
import type { Estimand } from "@quantab/evaluation/tasks/internal";
import { poisson, quantile, tweedie } from "@quantab/objectives";
import { trees } from "@quantab/trees";
import type { Design } from "./designs.js";
import type { EstimatorDesign } from "./estimator-designs.js";

/** A median of the logarithm is the median too, and its steps suit small and large targets alike. */
const MEDIAN_TREES: EstimatorDesign = {
  label: "trees of the median",
  trees: {
    ...{ loss: "quantile", growth: "leafwise", lr: 0.06, leaves: 24, leafRows: 8 },
    ...{ nodeShare: 0.5, jitter: 0.5, patience: 60 },
  },
};

/** Some networks take the metric's own loss. The others stay, since they err in other ways and tell the spread. */
export function aimedDesigns(designs: readonly Design[], estimand: Estimand = {}): Design[] {
  const { readout, isRelative, power } = estimand;
  return designs.map((given, position) => {
    const design = isRelative ? { ...given, logarithm: true } : given;
    if (readout === "median" && position % 2 === 0)
      return { ...design, objective: () => quantile({ quantiles: 32 }) };
    if (power && position % 3 === 1)
      return { ...design, objective: () => (power === 1 ? poisson() : tweedie({ power })) };
    return design;
  });
}

/** The first `count` of the trees and linear models, and any that the estimand adds. */
export function aimedEstimators(
  designs: readonly EstimatorDesign[],
  count: number,
  takesLogarithm: boolean,
  { readout, isRelative }: Estimand = {},
): EstimatorDesign[] {
  const inLogarithm = (design: EstimatorDesign): EstimatorDesign =>
    takesLogarithm && !design.logarithm
      ? { ...design, label: `${design.label}, of the logarithm`, logarithm: true }
      : design;
  const own = designs.slice(0, count);
  // The linear model of the logarithm would be there twice.
  const scaled = isRelative
    ? own.filter((design) => design.trees || !design.logarithm).map(inLogarithm)
    : own;
  return readout && count > 0 ? scaled.toSpliced(1, 0, inLogarithm(MEDIAN_TREES)) : scaled;
}

/** Trees that the user chose take the estimand's loss and scale, unless the user set those. */
export function aimedEstimator(estimator: Estimator, estimand?: Estimand): Estimator {
  if (!estimand?.readout || estimator.definition !== trees.definition) return estimator;
  const loss = estimand.readout === "median" ? "quantile" : "squared";
  return trees({ loss, logarithm: !!estimand.isRelative, ...estimator.given });
}

/** The members share these rows, and so their encoders. */
const weighed = new WeakMap<Labelled, Labelled>();

/** The rows with the estimand's weights. */
export function aimedRows(rows: Labelled, { weightOf }: Estimand = {}): Labelled {
  if (!weightOf) return rows;
  const own = weighed.get(rows) ?? {
    ...rows,
    weights: rows.targets.map((target, row) => (rows.weights?.[row] ?? 1) * weightOf(target)),
  };
  weighed.set(rows, own);
  return own;
}
