/** The metrics that a fit can be asked for, beside each task's own. They are defined as scikit-learn's are. */
import { auc, brier, likeliest } from "../class-metrics.js";
import type { ClassScores, RegressionScores } from "../scores.js";
import { type Aim, aimed } from "./aim.js";

/** What a fit can be asked to do well by. `rmse` and `log-loss` are the defaults. */
export type MetricName =
  | "rmse"
  | "mae"
  | "mape"
  | "rmsle"
  | "poisson"
  | "tweedie"
  | "log-loss"
  | "brier"
  | "auc"
  | "accuracy"
  | "balanced-accuracy"
  | "f1";

export interface Measure {
  /** Among the scores. */
  readonly key: keyof RegressionScores | keyof ClassScores;
  readonly name: string;
  /** Whether more is better, up to 1. The error is then 1 less the score. */
  readonly rises?: boolean;
  /** The targets at which it is undefined, in words and as a test. */
  readonly excludes?: readonly [string, (target: number) => boolean];
  /** Of predictions or probabilities. NaN if these rows leave it undefined. */
  of(values: Float64Array, targets: Float64Array, weights?: Float64Array, aim?: Aim): number;
}

export type MeasureName = Exclude<MetricName, "rmse" | "log-loss">;

/** The mean of a loss of each prediction p and target y, over the rows at which it is defined. */
function meanLoss(
  key: Measure["key"],
  name: string,
  loss: (p: number, y: number) => number,
  excludes?: Measure["excludes"],
  finish = Number as (mean: number) => number,
): Measure {
  const of: Measure["of"] = (values, targets, weights) => {
    let [total, rows] = [0, 0];
    for (let row = 0; row < targets.length; row++) {
      if (excludes?.[1](targets[row])) continue;
      const weight = weights ? weights[row] : 1;
      total += weight * loss(values[row], targets[row]);
      rows += weight;
    }
    return finish(total / rows);
  };
  return { key, name, excludes, of };
}

/** For each class, the weight of the rows that are of it, that are given it, and that are both. */
export function tally(
  choices: Float64Array,
  targets: Float64Array,
  weights?: Float64Array,
): { actual: number; given: number; right: number }[] {
  const width = choices.length / targets.length;
  const tallies = Array.from({ length: width }, () => ({ actual: 0, given: 0, right: 0 }));
  likeliest(choices, width).forEach((label, row) => {
    const weight = weights ? weights[row] : 1;
    tallies[label].given += weight;
    if (targets[row] >= 0) tallies[targets[row]].actual += weight;
    if (targets[row] === label) tallies[label].right += weight;
  });
  return tallies;
}

/** The mean, over the classes for which it is defined, of a score of each. */
function meanOverClasses(
  key: Measure["key"],
  name: string,
  score: (own: ReturnType<typeof tally>[number]) => number,
): Measure {
  const of: Measure["of"] = (values, targets, weights, aim) => {
    const scores = tally(aimed(values, aim), targets, weights)
      .map(score)
      .filter((own, label) => own >= 0 && label === (aim?.positive ?? label));
    return scores.reduce((a, b) => a + b, 0) / scores.length;
  };
  return { key, name, rises: true, of };
}

const NEGATIVE = ["negative", (y: number): boolean => y < 0] as const;

export const NUMBER_MEASURES = {
  mae: meanLoss("mae", "MAE", (p, y) => Math.abs(p - y)),
  mape: meanLoss("mape", "MAPE", (p, y) => Math.abs(p / y - 1), ["zero", (y) => y === 0]),
  rmsle: meanLoss("rmsle", "RMSLE", (p, y) => (Math.log1p(p) - Math.log1p(y)) ** 2, NEGATIVE, Math.sqrt),
  poisson: meanLoss(
    "poisson",
    "Poisson deviance",
    (p, y) => Math.max(0, 2 * ((y && y * Math.log(y / p)) - y + p)),
    NEGATIVE,
  ),
  // At the power 1.5.
  tweedie: meanLoss(
    "tweedie",
    "Tweedie deviance",
    (p, y) => (4 * (Math.sqrt(y) - Math.sqrt(p)) ** 2) / Math.sqrt(p),
    NEGATIVE,
  ),
};

export const CLASS_MEASURES = {
  brier: { key: "brier", name: "Brier score", of: brier },
  auc: { key: "auc", name: "AUC", rises: true, of: (...rows) => auc(rows[0], rows[1]) ?? NaN },
  accuracy: {
    ...{ key: "accuracy", name: "accuracy", rises: true },
    of(values, targets, weights) {
      const tallies = tally(values, targets, weights);
      return (
        tallies.reduce((sum, own) => sum + own.right, 0) / tallies.reduce((sum, own) => sum + own.given, 0)
      );
    },
  },
  "balanced-accuracy": meanOverClasses(
    "balancedAccuracy",
    "balanced accuracy",
    (own) => own.right / own.actual,
  ),
  f1: meanOverClasses("f1", "F1", (own) => (2 * own.right) / (own.actual + own.given)),
} satisfies Record<string, Measure>;

/** Those that suit a target with these classes, or with none. */
export function measuresFor(classes?: readonly string[]): Partial<Record<string, Measure>> {
  return classes ? CLASS_MEASURES : NUMBER_MEASURES;
}
