import { createGenerator } from "@quantab/core";
import { takeLabelled } from "@quantab/core/internal";
import { makeFolds } from "@quantab/datasets/portable";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import type { Prepared } from "@quantab/preprocessing/internal";
import type { FoldRows } from "./member.js";

/**
 * The user's validation rows as the one fold, or else up to `count` folds of the training rows. With 0 they stay
 * whole, for a member that holds out its own.
 */
export function cutFolds(
  { task, train, validation, times, groups }: Prepared<LearningTask>,
  count: number,
  seed: number,
): { folds: FoldRows[]; description: string } {
  if (validation) return { folds: [{ train, validation }], description: "the validation rows" };
  if (count === 0) return { folds: [{ train }], description: "a random part of the table" };
  const generator = createGenerator(seed).fork("folds");
  // Copies share their time, so a split in time keeps them together by itself.
  const group = groups ?? (times ? undefined : train.groups);
  const made = makeFolds({
    rows: train.targets.length,
    folds: count,
    generator,
    time: times,
    group,
    strata: task.strata(train.targets),
  });
  const part = made.length > 1 ? `${made.length} folds` : times ? "the latest fifth" : "a random fifth";
  const whole = groups ? ", in whole groups" : group ? ", with equal rows together" : "";
  return {
    folds: made.map((fold) => ({
      train: takeLabelled(train, fold.train),
      validation: takeLabelled(train, fold.validation),
    })),
    description: groups && times ? "the groups that begin last" : part + whole,
  };
}
