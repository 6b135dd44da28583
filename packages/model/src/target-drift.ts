/** Whether the targets of new rows still lie where the model expects them. */
import { type Estimate, mean, type Table, type Warning } from "@quantab/core";
import type { ServedTask } from "@quantab/evaluation/tasks/internal";
import type { LabelledRows } from "@quantab/preprocessing/internal";
import type { Contents } from "./file.js";
import {
  coverageOf,
  isBeyondChance,
  quartilesOf,
  scaleWarnings,
  trainingWarnings,
  withoutWild,
} from "./new-targets.js";

/** What `drift` finds of the target. */
export interface TargetDrift {
  /** The mean prediction minus the mean target; for classes, the mean probability of `biasOf` minus its share. */
  readonly bias: number;
  /** The class whose bias is the largest. */
  readonly biasOf?: string;
  /** Whether the targets lean to one side, or that class's share is off, beyond chance and by enough to matter. */
  readonly biased: boolean;
  /** The share of targets within the 90% interval or set. */
  readonly coverage90: number;
  /** Whether that is below 0.9, beyond chance and by enough to matter. */
  readonly undercovered: boolean;
}

/** Of rows like the held-out ones, at most the share `level` raise an alarm. */
export async function targetDriftOf(
  rows: LabelledRows,
  contents: Contents,
  task: ServedTask,
  estimate: (features: Table) => Promise<Estimate>,
  level: number,
): Promise<TargetDrift & { readonly warnings: Warning[] }> {
  const { classes } = contents;
  const { features, targets, warnings } = withoutWild(rows, contents);
  const [found, answers] = [await estimate(features), task.answers(contents)];
  const coverage90 = coverageOf(found, targets, answers);
  const now = targets.length;
  const differs = (expected: number, seen: number): boolean =>
    isBeyondChance(expected, seen, now, contents, level / (2 + (classes?.length ?? 1)));
  const { bias, biasOf, expected, seen } = largestOf(biasesOf(found, targets, classes));

  // A prediction need not be a mean, so a lean shows in the quartiles, beyond each of which a quarter should lie.
  const quartiles = quartilesOf(found, answers, contents);
  const [fewer, more] = [
    quartiles.filter(([low], row) => targets[row] < low).length / now,
    quartiles.filter(([, high], row) => targets[row] > high).length / now,
  ].sort((a, b) => a - b);
  return {
    bias,
    ...(classes && { biasOf }),
    biased: classes ? differs(expected, seen) : fewer < 0.25 && more > 0.25 && differs(0.25, more),
    coverage90,
    undercovered: coverage90 < 0.9 && differs(0.9, coverage90),
    warnings: [
      ...warnings,
      ...scaleWarnings(targets, quartiles, contents),
      ...trainingWarnings(found, targets, coverage90, task, contents),
    ],
  };
}

/** The mean prediction beside the mean target, or one class's mean probability beside its share. */
interface Bias extends Pick<TargetDrift, "bias" | "biasOf"> {
  readonly expected: number;
  readonly seen: number;
}

/** One for each class, or one for numbers. */
export function biasesOf({ values }: Estimate, targets: Float64Array, classes?: readonly string[]): Bias[] {
  return (classes ?? [undefined]).map((biasOf, output, { length }) => {
    const expected = mean(targets.map((_, row) => values[row * length + output]));
    const seen = mean(classes ? targets.map((target) => Number(target === output)) : targets);
    return { biasOf, expected, seen, bias: expected - seen };
  });
}

/** Two classes tie, and the second is mostly the one that is looked for. */
export function largestOf(biases: readonly Bias[]): Bias {
  return biases.reduce((most, own) => (Math.abs(own.bias) > Math.abs(most.bias) - 1e-9 ? own : most));
}
