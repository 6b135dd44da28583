/** What is amiss with the targets of new rows, and would mislead a score or a calibration without a word. */
import { type Estimate, selectRows, takeRows, type Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import type { Answers } from "@quantab/evaluation/tasks/internal";
import { findWild, type LabelledRows } from "@quantab/preprocessing/internal";
import type { Contents } from "./file.js";

type Target = Pick<Contents, "target" | "classes">;

/** Targets are on another scale if this share, of at least so many rows, is this far below or above their quartiles' size. */
const SCALE = { share: 0.75, rows: 10, below: 20, above: 5 };

/** The rows but for those that `fit` would leave out as wild, with a warning that ends in `outcome`. */
export function withoutWild(
  rows: LabelledRows,
  { target, classes }: Target,
  outcome = "Left out.",
): LabelledRows {
  const { features, targets, kept, warnings } = rows;
  const wild = classes ? new Set() : findWild({ table: features, targets }, targets);
  if (wild.size === 0) return rows;
  const tame = [...targets.keys()].filter((row) => !wild.has(targets[row]));
  const { phrase, details } = nameRows(kept.filter((_, row) => wild.has(targets[row])));
  const values = [...wild];
  const message = `The target ${JSON.stringify(target)} is ${values.join(" or ")} in ${phrase}, far from all its other values. ${outcome}`;
  return {
    features: selectRows(features, tame),
    targets: takeRows(targets, tame),
    kept: Int32Array.from(tame, (row) => kept[row]),
    warnings: [
      ...warnings,
      { code: "wild_target", message, column: target, details: { ...details, columns: [target], values } },
    ],
  };
}

/** Each row's lower and upper quartile; none for classes. */
export function quartilesOf(found: Estimate, answers: Answers, { classes }: Target): number[][] {
  return classes ? [] : answers.quantiles([0.25, 0.75]).of(found);
}

/** A warning, if the targets look to be in another unit than in training. */
export function scaleWarnings(
  targets: Float64Array,
  quartiles: readonly number[][],
  { target }: Target,
): Warning[] {
  const ratios = quartiles.map(([low, high], row) => Math.abs(targets[row]) / Math.max(-low, high));
  const holds = (test: (ratio: number) => boolean): boolean =>
    ratios.length >= SCALE.rows && ratios.filter(test).length >= SCALE.share * ratios.length;
  const smaller = holds((ratio) => ratio > 0 && ratio < 1 / SCALE.below);
  if (!smaller && !holds((ratio) => ratio > SCALE.above)) return [];
  const message =
    `The target ${JSON.stringify(target)} is many times ${smaller ? "smaller" : "larger"} than the model expects. ` +
    "Write it as in training: in the same unit, and with % only if it had one. If it has really changed so much, fit again.";
  return [{ code: "target_scale", message, column: target, details: { columns: [target] } }];
}
