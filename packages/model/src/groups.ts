/** A model's scores within each group of rows. */
import { type Column, type Estimate, takeRows } from "@quantab/core";
import type { Scored } from "@quantab/evaluation";
import type { Answers } from "@quantab/evaluation/tasks/internal";
import { readLabels } from "@quantab/preprocessing";
import type { LabelledRows } from "@quantab/preprocessing/internal";
import { biasesOf, largestOf } from "./bias.js";

/** The scores of the rows that share a label, which is null for those where the column is blank. */
export type GroupScores = Scored["scores"] & {
  readonly group: string | null;
  /** The mean prediction minus the mean target; for classes, the mean probability of `biasOf` minus its share. */
  readonly bias?: number;
  /** The second of two classes. Of more, the one whose bias is the largest in this group. */
  readonly biasOf?: string;
};

/** In the labels' order, with the blank ones last. `estimate` is for the rows that were kept. */
export function scoreGroups(
  column: Column,
  gaps: readonly string[] | undefined,
  { kept, targets }: LabelledRows,
  estimate: Estimate,
  answers: Answers,
  classes?: readonly string[],
): GroupScores[] {
  const { codes, levels } = readLabels(column, gaps);
  const groups = [...levels, null].map((group) => ({ group, rows: [] as number[] }));
  for (const [row, position] of kept.entries()) groups.at(codes[position])?.rows.push(row);
  return groups.flatMap(({ group, rows }) => {
    if (rows.length === 0) return [];
    const take = (all: Float64Array): Float64Array => takeRows(all, rows, all.length / kept.length);
    const { values, knots, gapDoubt } = estimate;
    const own = { values: take(values), knots: knots && take(knots), gapDoubt: gapDoubt && take(gapDoubt) };
    const actual = take(targets);
    const scores = { group, ...answers.score(own, actual).scores };
    if (!classes) return scores;
    // A label that the model does not know would break the tie of two classes, in some groups and not in others.
    const biases = biasesOf(own, actual, classes);
    const { bias, biasOf } = classes.length === 2 ? biases[1] : largestOf(biases);
    return { ...scores, bias, biasOf };
  });
}
