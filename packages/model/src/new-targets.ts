/** What is amiss with the targets of new rows, and would mislead a score or a calibration without a word. */
import { type Estimate, listNames, mean, selectRows, takeRows, type Warning } from "@quantab/core";
import { nameRows } from "@quantab/core/internal";
import { type Answers, hasChanged, type ServedTask } from "@quantab/evaluation/tasks/internal";
import { findWild, type LabelledRows } from "@quantab/preprocessing/internal";
import { biasesOf } from "./bias.js";
import type { Contents } from "./file.js";

type Target = Pick<Contents, "target" | "classes">;

/** Targets are on another scale if this share, of at least so many rows, is this far below or above their quartiles' size. */
const SCALE = { share: 0.75, rows: 10, below: 20, above: 5 };
/** A class is scarce if the model expects at least so many rows of it, and they have under this share of those. */
const SCARCE = { rows: 10, share: 0.2 };
/** Rows look like the training rows if their error is below this share of the held-out one, and their coverage is high at this level. */
const LEARNT = { error: 0.85, level: 1e-4 };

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

/**
 * A warning, if the rows have far fewer of a class than the model expects. Its code is `missing_class` where that is a
 * fault of the rows: they have one class alone, or lack one and have unknown labels, as after a renaming.
 */
export function classWarnings(
  found: Estimate,
  targets: Float64Array,
  hasUnknown: boolean,
  { target, classes = [] }: Target,
): Warning[] {
  const shares = biasesOf(found, targets, classes);
  const isLone = shares.filter(({ seen }) => seen > 0).length === 1;
  const scarce = shares.filter(({ seen, expected }) =>
    isLone ? seen === 0 : expected * targets.length >= SCARCE.rows && seen < SCARCE.share * expected,
  );
  if (scarce.length === 0) return [];
  const isFault = isLone || (hasUnknown && scarce.some(({ seen }) => seen === 0));
  const labels = scarce.flatMap(({ biasOf }) => biasOf ?? []);
  const message =
    `These rows have ${isLone ? "no" : "little or no"} ${listNames(labels)} in ${JSON.stringify(target)}, so a model calibrated on them would hardly predict that. ` +
    "Give rows of all outcomes, as they came, with labels spelled as in training.";
  return [{ code: isFault ? "missing_class" : "scarce_class", message, column: target, details: { labels } }];
}

/** The share of the targets within the 90% interval or set. */
export function coverageOf(found: Estimate, targets: Float64Array, answers: Answers): number {
  const { scores } = answers.score(found, targets);
  return ("coverage90" in scores ? scores.coverage90 : scores.setCoverage90) as number;
}

/** Of a share of so many `rows`. The calibration's own rows are the first sample, since their noise is in the intervals. */
export function isBeyondChance(
  expected: number,
  seen: number,
  rows: number,
  { calibration, classCalibration }: Contents,
  level: number,
): boolean {
  const before = (calibration ?? classCalibration)?.rows ?? 0;
  return hasChanged([Math.round(expected * before), before], [Math.round(seen * rows), rows], level);
}

/**
 * A warning, if the model does too well on these rows for them to be new. The coverage decides what is chance, since the
 * error cannot: fresh rows that miss a heavy tail have both a low error and a low spread.
 */
export function trainingWarnings(
  found: Estimate,
  targets: Float64Array,
  coverage90: number,
  task: ServedTask,
  contents: Contents,
): Warning[] {
  const error = task.error(task.reduce(found.values, targets), targets);
  const { validationError } = contents.summary;
  if (!(error < LEARNT.error * validationError && coverage90 > 0.9)) return [];
  const due = Math.max(0.9, shareInSets(found, task, contents));
  if (coverage90 < due || !isBeyondChance(due, coverage90, targets.length, contents, LEARNT.level)) return [];
  const message =
    `The error on these rows is ${Math.round(100 - (100 * error) / validationError)}% below the held-out error, so the model probably learnt from them. ` +
    "Such rows overstate the coverage, and recalibrate it too narrowly. Give rows that it has not seen.";
  return [{ code: "training_rows", message, details: { error, validationError, coverage90 } }];
}

/** The mean probability within the 90% sets; 0 for numbers. No set is empty, so a model that is mostly right covers more. */
function shareInSets(found: Estimate, { classes, answers }: ServedTask, contents: Contents): number {
  if (!classes) return 0;
  const sets = answers(contents).sets(0.9).of(found);
  const inSet = (set: string[], row: number): number =>
    set.reduce((sum, label) => sum + found.values[row * classes.length + classes.indexOf(label)], 0);
  return mean(sets.map(inSet));
}
