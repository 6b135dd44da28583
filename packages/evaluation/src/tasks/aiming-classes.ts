/**
 * A fit of classes under a metric other than the log loss. Accuracy, F1 and AUC count rows, so among many epochs and
 * blends the best by them is mostly the luckiest. Those metrics stop on the log loss and start from its blend.
 */
import type { Labelled } from "@quantab/core";
import { blend } from "@quantab/ensembles";
import { type Aim, aimed } from "./aim.js";
import { frequencies } from "./classification.js";
import { isClearGain } from "./doubt.js";
import { errorOf } from "./judged.js";
import { type Measure, tally } from "./measures.js";
import type { LearningTask, Scoring } from "./task.js";

/** The blend is left only for a gain of this many standard errors, since the best of many members is tried. */
const CLEAR = 3;
const F1_ROUNDS = 8;

/** `task` is `plain` under the measure. */
export function aimClasses(
  task: LearningTask,
  plain: LearningTask,
  measure: Measure,
  train: Labelled,
): LearningTask {
  const shares = frequencies(train, plain.classes?.length ?? 0);
  const positive = shares.length === 2 ? Number(shares[1] <= shares[0]) : undefined;
  const aimFor = (values: Float64Array, targets: Float64Array, weights?: Float64Array): Aim | undefined => {
    if (measure.key === "f1") return aimAtF1(values, targets, weights, positive);
    if (measure.key !== "balancedAccuracy") return undefined;
    // A row counts in inverse proportion to its class's frequency.
    return { factors: Array.from(shares, (share) => 1 / share), offsets: Array.from(shares, () => 0) };
  };
  const of = measure.key === "auc" ? weightedAuc : measure.of;
  const error: Scoring["error"] = (values, targets, weights) =>
    errorOf(measure, of(values, targets, weights, aimFor(values, targets, weights)));
  const aiming: LearningTask = {
    ...{ ...task, error },
    calibrate(heldOut, context) {
      const { estimate, targets, weights } = heldOut;
      const calibrated = plain.calibrate(heldOut, context);
      const { values } = plain.answers(calibrated.stored).refine(estimate);
      const [before, after] = [estimate.values, values].map((own) => error(own, targets, weights));
      const stored = { ...calibrated.stored, aim: aimFor(values, targets, weights) };
      return { ...calibrated, stored, errorRatio: before > 0 ? after / before : 1 };
    },
  };
  if (!measure.rises) return { ...aiming, tolerance: (own) => Math.sqrt(own) };
  return {
    ...aiming,
    steady: (values, targets, weights) => plain.error(plain.reduce(values, targets), targets, weights),
    select(members, targets, options) {
      const { weights } = options;
      const own = members.map((member) => plain.reduce(member, targets));
      const held = plain.select(own, targets, options);
      const challengers = held.map((_, member) => held.map((share, i) => (share + Number(i === member)) / 2));
      const errors = challengers.map((each) => error(blend(members, each), targets, weights));
      const best = challengers[errors.indexOf(Math.min(...errors))];
      const [before, after] = [held, best].map((each) => blend(members, each));
      const gainUnder = (kept: Float64Array): number =>
        error(before, targets, kept) - error(after, targets, kept);
      return isClearGain(gainUnder, { targets, weights }, CLEAR) ? best : held;
    },
  };
}

/**
 * Giving a row the class c raises that class's F1 by about (2p − F1) / (rows of it + rows given it). So with two classes
 * the best threshold is half the F1 that it achieves, which is far steadier than the peak of the
 * held-out curve. Rule and scores are brought to agree in a few damped rounds.
 */
export function aimAtF1(
  values: Float64Array,
  targets: Float64Array,
  weights?: Float64Array,
  positive?: number,
): Aim {
  const width = values.length / targets.length;
  const ones = new Array<number>(width).fill(1);
  let [halves, sizes] = [ones.map(() => 0), ones.map(() => 0)];
  let aim: Aim = { factors: ones, offsets: halves };
  for (let round = 0; round < F1_ROUNDS; round++) {
    const choices = aimed(values, aim);
    const tallies = tally(choices, targets, weights);
    // One typical row, half right, keeps the threshold of a class that is never given away from zero.
    const unit = tallies.reduce((sum, { given }) => sum + given, 0) / targets.length;
    const step = round === 0 ? 1 : 0.5;
    const towards = (old: number, fresh: number): number => old + step * (fresh - old);
    const counts = tallies.map(({ actual, given }) => actual + given + 2 * unit);
    halves = halves.map((old, c) => towards(old, (tallies[c].right + unit / 2) / counts[c]));
    sizes = sizes.map((old, c) => towards(old, counts[c] / unit));
    aim =
      positive === undefined
        ? { factors: sizes.map((size) => 1 / size), offsets: sizes.map((size, c) => -halves[c] / size) }
        : {
            factors: ones.map((_, c) => Number(c === positive)),
            offsets: ones.map((_, c) => (c === positive ? 0 : halves[positive])),
            positive,
          };
  }
  return aim;
}

/** As `auc`, with each pair of rows counted by the product of their weights. */
export function weightedAuc(values: Float64Array, targets: Float64Array, weights?: Float64Array): number {
  const width = values.length / targets.length;
  const areas: number[] = [];
  // With two classes, both have the same area.
  for (let label = Number(width === 2); label < width; label++) {
    const column = targets.map((_, row) => values[row * width + label]);
    const order = Int32Array.from(targets.keys()).sort((a, b) => column[a] - column[b]);
    let [area, own, others] = [0, 0, 0];
    for (let i = 0; i < order.length; ) {
      const tied = [0, 0];
      for (const p = column[order[i]]; i < order.length && !(column[order[i]] > p); i++)
        tied[Number(targets[order[i]] === label)] += weights?.[order[i]] ?? 1;
      area += tied[1] * (others + tied[0] / 2);
      others += tied[0];
      own += tied[1];
    }
    if (own > 0 && others > 0) areas.push(area / own / others);
  }
  return areas.reduce((a, b) => a + b, 0) / areas.length;
}
