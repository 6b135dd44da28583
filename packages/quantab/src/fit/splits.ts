import { createGenerator } from "@quantab/core";
import { makeFolds } from "@quantab/datasets/portable";
import type { TableSplit } from "@quantab/training/internal";
import { type Prepared, partOf } from "./prepare.js";

/** The user's validation rows as the one split, or else up to `folds` splits of the training rows. */
export function splitRows(
  { train, validation, times, groups }: Prepared,
  folds: number,
  seed: number,
): { splits: TableSplit[]; description: string } {
  if (validation) return { splits: [{ train, validation }], description: "the validation rows" };
  const generator = createGenerator(seed).fork("folds");
  const made = makeFolds({ rows: train.targets.length, folds, generator, time: times, group: groups });
  const part = made.length > 1 ? `${made.length} folds` : times ? "the latest fifth" : "a random fifth";
  return {
    splits: made.map((fold) => ({
      train: partOf(train, fold.train),
      validation: partOf(train, fold.validation),
    })),
    description: !groups ? part : times ? "the groups that begin last" : `${part}, in whole groups`,
  };
}
