/** What a model of classes makes of its probabilities. */
import { type Estimate, mean, UsageError } from "@quantab/core";
import {
  accuracy,
  auc,
  brier,
  calibrationError,
  confusion,
  likeliest,
  logLoss,
  precisionAndRecall,
} from "../class-metrics.js";
import type { Scored } from "../scores.js";
import { type Aim, aimed } from "../tasks/aim.js";
import type { Answers } from "../tasks/task.js";
import { type ClassCalibration, calibratedProbabilities } from "./calibration.js";
import { conformalSets, unsupportedSets } from "./sets.js";

/** A model of format 1 has no calibration, and keeps its probabilities as they are. */
export function classAnswers(classes: readonly string[], calibration?: ClassCalibration, aim?: Aim): Answers {
  const width = classes.length;
  const points = ({ values }: Estimate): number[] => likeliest(aimed(values, aim), width);
  const labels = (estimate: Estimate): string[] => points(estimate).map((position) => classes[position]);
  const probabilities = ({ values }: Estimate): number[][] =>
    Array.from({ length: values.length / width }, (_, row) =>
      Array.from(values.subarray(row * width, (row + 1) * width)),
    );
  return {
    refine: (estimate) => (calibration ? { ...estimate, values: refined(estimate, calibration) } : estimate),
    points,
    extras: (estimate) => ({ labels: labels(estimate), probabilities: probabilities(estimate) }),
    labels: () => ({ warnings: [], of: labels }),
    probabilities: () => ({ warnings: [], of: probabilities }),
    quantiles() {
      throw new UsageError(
        "A model of classes has no quantiles. Its probabilities show how sure it is, and `predict` also gives sets.",
        {
          code: "no_quantiles",
        },
      );
    },
    sets(level) {
      if (!(typeof level === "number" && level > 0 && level < 1)) {
        const message = `The level of sets is one number strictly between 0 and 1, such as 0.9, not ${JSON.stringify(level)}.`;
        throw new UsageError(message, { code: "bad_level" });
      }
      if (!calibration)
        throw new UsageError("This model was stored without sets. Fit it again.", { code: "no_sets" });
      return {
        warnings: unsupportedSets(calibration, level, classes),
        of: ({ values }) =>
          conformalSets(calibration, values, level).map((set) => set.map((i) => classes[i])),
      };
    },
    score: ({ values }, targets) =>
      score(
        values,
        aimed(values, aim),
        targets,
        classes,
        calibration && conformalSets(calibration, values, 0.9),
      ),
  };
}

/** A row with gaps that training could not learn from moves towards the frequencies, by the share that `fit` measured. */
function refined({ values, gapDoubt }: Estimate, calibration: ClassCalibration): Float64Array {
  const { counts, rows } = calibration;
  const width = counts.length;
  const doubted = (p: number, i: number): number =>
    p + (gapDoubt?.[Math.floor(i / width)] ?? 0) * ((counts[i % width] + 0.5) / (rows + width / 2) - p);
  const calibrated = calibratedProbabilities(calibration, values);
  return gapDoubt ? calibrated.map(doubted) : calibrated;
}

/** The largest of a row's `choices` is its label. */
function score(
  values: Float64Array,
  choices: Float64Array,
  targets: Float64Array,
  classes: readonly string[],
  sets?: number[][],
): Scored {
  const covered = classes.map(() => 0);
  for (const [row, set] of sets?.entries() ?? []) if (set.includes(targets[row])) covered[targets[row]]++;
  const counts = confusion(choices, targets);
  return {
    scores: {
      rows: targets.length,
      accuracy: accuracy(choices, targets),
      logLoss: logLoss(values, targets),
      auc: auc(values, targets),
      brier: brier(values, targets),
      calibrationError: calibrationError(values, targets),
      ...(sets && {
        setCoverage90: covered.reduce((a, b) => a + b) / targets.length,
        setSize90: mean(sets.map(({ length }) => length)),
      }),
    },
    byClass: precisionAndRecall(counts).map((tally, i) => ({
      label: classes[i],
      ...tally,
      setCoverage90: sets && tally.rows > 0 ? covered[i] / tally.rows : null,
      predicted: counts[i],
    })),
  };
}
