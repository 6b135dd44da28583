import { createGenerator } from "@quantab/core";
import { takeLabelled } from "@quantab/core/internal";
import { makeFolds } from "@quantab/datasets/portable";
import type { TableSplit } from "@quantab/training/internal";
import type { Prepared } from "./prepare.js";

/** The user's validation rows as the one split, or else up to `folds` splits of the training rows. */
export function splitRows(
  { train, validation, times, groups }: Prepared,
  folds: number,
  seed: number,
): { splits: TableSplit[]; description: string } {
  if (validation) return { splits: [{ train, validation }], description: "the validation rows" };
  const generator = createGenerator(seed).fork("folds");
  // Copies share their time, so a split in time keeps them together by itself.
  const group = groups ?? (times ? undefined : train.groups);
  const made = makeFolds({ rows: train.targets.length, folds, generator, time: times, group });
  const part = made.length > 1 ? `${made.length} folds` : times ? "the latest fifth" : "a random fifth";
  const whole = groups ? ", in whole groups" : group ? ", with equal rows together" : "";
  return {
    splits: made.map((fold) => ({
      train: takeLabelled(train, fold.train),
      validation: takeLabelled(train, fold.validation),
    })),
    description: groups && times ? "the groups that begin last" : part + whole,
  };
}
