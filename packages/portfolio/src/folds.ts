import { createGenerator, isQuantabError, takeRows } from "@quantab/core";
import { takeLabelled } from "@quantab/core/internal";
import { type Fold, makeFolds } from "@quantab/datasets/portable";
import type { LearningTask } from "@quantab/evaluation/tasks/internal";
import type { Prepared } from "@quantab/preprocessing/internal";
import type { FoldRows } from "./member.js";

/**
 * The user's validation rows as the one fold, or else up to `count` folds of the training rows. With 0 they stay
 * whole, for a member that holds out its own. Splits in time come latest first, and there are two at most.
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
  if (times && count > 1) made.push(...earlierSplit(made[0].train, times, group));
  const part =
    times && made.length > 1
      ? "the latest fifth, and a fifth before that"
      : made.length > 1
        ? `${made.length} folds`
        : times
          ? "the latest fifth"
          : "a random fifth";
  const whole = groups ? ", in whole groups" : group ? ", with equal rows together" : "";
  return {
    folds: made.map((fold) => ({
      train: takeLabelled(train, fold.train),
      validation: takeLabelled(train, fold.validation),
    })),
    description: groups && times ? "the groups that begin last" : part + whole,
  };
}

/** The same split again within the first one's training rows, unless they have too few times for it. */
function earlierSplit(rows: Int32Array, times: Float64Array, groups?: Int32Array): Fold[] {
  const [time, group] = [takeRows(times, rows), groups && takeRows(groups, rows)];
  try {
    const [{ train, validation }] = makeFolds({
      rows: rows.length,
      folds: 1,
      generator: createGenerator(0),
      time,
      group,
    });
    return [{ train: takeRows(rows, train), validation: takeRows(rows, validation) }];
  } catch (error) {
    if (isQuantabError(error) && error.code === "cannot_split") return [];
    throw error;
  }
}
