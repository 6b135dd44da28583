/** Whether the targets of new rows still lie where the model expects them. */
import type { Estimate, Table, Warning } from "@quantab/core";
import type { ServedTask } from "@quantab/evaluation/tasks/internal";
import type { LabelledRows } from "@quantab/preprocessing/internal";
import { biasesOf, largestOf } from "./bias.js";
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
