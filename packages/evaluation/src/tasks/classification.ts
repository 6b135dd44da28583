/** The task of predicting one of several labels. */
import type { Labelled } from "@quantab/core";
import { weightedMean } from "@quantab/core/internal";
import { blend, greedy, guardedGreedy, uniform } from "@quantab/ensembles";
import { readClassTargets } from "@quantab/preprocessing/internal";
import { classAnswers } from "../classes/answers.js";
import { calibrateClasses, calibratedProbabilities } from "../classes/calibration.js";
import type { LearningTask, Scoring, ServedTask } from "./task.js";

/** A probability is scored as no less than this. */
const LEAST = 1e-15;
/** How many times the blend's probability a member's may be before it counts no more. */
const MOST_RATIO = 4;

export function classScoring(width: number): Scoring {
  return {
    reduce: (values, targets) => targets.map((label, row) => (label < 0 ? 0 : values[row * width + label])),
    error: (reduced, _, weights) =>
      weightedMean(
        reduced.map((p) => -Math.log(Math.max(p, LEAST))),
        weights,
      ),
  };
}

/** Each class's share of the rows. Half a row is added to each, so that one which a fold lacks is still possible. */
export function frequencies(
  { targets, weights }: Pick<Labelled, "targets" | "weights">,
  width: number,
): Float64Array {
  const totals = new Float64Array(width);
  for (const [row, label] of targets.entries()) totals[label] += weights?.[row] ?? 1;
  const sum = totals.reduce((a, b) => a + b);
  return totals.map((total) => ((total / sum) * targets.length + 0.5) / (targets.length + width / 2));
}

export function servedClasses(target: string, classes: readonly string[]): ServedTask {
  return {
    name: "classification",
    target,
    classes,
    metric: {
      id: "log-loss",
      key: "logLoss",
      name: "log loss",
      title: "Log loss",
      baseline: "the frequencies",
    },
    readTargets: (column, reading) => readClassTargets(column, reading, classes),
    ...classScoring(classes.length),
    answers: ({ classCalibration, aim }) => classAnswers(classes, classCalibration, aim),
  };
}

export function classification(target: string, classes: readonly string[]): LearningTask {
  const width = classes.length;
  const { reduce, error } = classScoring(width);
  return {
    ...servedClasses(target, classes),
    findWild: () => new Set(),
    distanceAmong: (targets) => (a, b) => Number(targets[a] !== targets[b]),
    baseline: (train) => frequencies(train, width),
    strata: (targets) => targets,
    tolerance: (error, probability) => Math.sqrt(2 * error * (probability + 1e-4)),
    // Near a good blend p̄, −ln p is ½ (p / p̄ − 2)² and a constant. So the guard of squared error serves here too.
    select(members, targets, options) {
      const errorOf = (reduced: Float64Array): number => error(reduced, targets, options.weights);
      const shares = greedy(members, errorOf, { rounds: 6, replacement: true });
      const centre = blend([blend(members, shares), blend(members, uniform(members))], [0.8, 0.2]);
      const ratios = members.map((own) =>
        own.map((p, row) => Math.min((p + LEAST) / (centre[row] + LEAST), MOST_RATIO)),
      );
      return guardedGreedy(ratios, new Float64Array(targets.length).fill(2), options);
    },
    calibrate({ estimate: { values }, targets, weights }, { literal, periods }) {
      const classCalibration = calibrateClasses(values, targets, width, weights, literal, periods);
      const [before, after] = [values, calibratedProbabilities(classCalibration, values)].map((own) =>
        error(reduce(own, targets), targets, weights),
      );
      const errorRatio = literal || before === 0 ? 1 : after / before;
      const stored = { classCalibration };
      return { stored, forRefit: () => stored, errorRatio, warnings: [], examples: [] };
    },
    gapDoubt: (train, probed) =>
      probed ? bestShrinkage(probed.whole.values, probed.blanked.values, frequencies(train, width)) : 1,
  };
}

/** The share of the way to the frequencies at which `blanked` is nearest to `whole`, in cross-entropy. */
function bestShrinkage(whole: Float64Array, blanked: Float64Array, prior: Float64Array): number {
  const gains = (share: number): boolean =>
    whole.reduce((slope, p, i) => {
      const step = prior[i % prior.length] - blanked[i];
      return slope + (p * step) / (blanked[i] + share * step);
    }, 0) > 0;
  let share = 0;
  for (let step = 0.5; step > 0.002; step /= 2) if (gains(share + step)) share += step;
  return share;
}
