/** What would ruin a model without a word: wild targets, copies of rows, and a column that gives the target away. */
import { DataError, type Labelled, type Warning } from "@quantab/core";
import { concatenate, nameRows } from "@quantab/core/internal";
import { findCopies } from "./copies.js";
import { findDrifts } from "./drift.js";
import { findLeaks } from "./leaks.js";
import { type KeptRows, keepRows, type Prepared } from "./prepare.js";
import type { TargetRules } from "./target.js";

/** With `literal`, as under the paper's protocol, nothing is changed and there are only warnings. */
export function screen<Rules extends TargetRules>(
  prepared: Prepared<Rules>,
  literal: boolean,
): Prepared<Rules> {
  const tame = withoutWild(prepared, literal);
  const { task, train, validation, times, groups } = tame;
  const copies = findCopies([train]);
  const warnings = [...tame.warnings];

  if (copies && literal && !validation && !times && !groups) {
    const { phrase, details } = nameRows(
      train.kept.filter((_, row) => copies[row] >= 0 && copies[row] !== row),
    );
    const message = `Copies of earlier rows (${phrase}) may be held out, which makes the error and the intervals too small.`;
    warnings.push({ code: "repeated_rows", message, details });
  }
  if (validation) warnings.push(...overlap(train, validation));
  for (const column of findLeaks({ ...train, groups: copies }, task)) {
    const message =
      `Column ${JSON.stringify(column)} alone nearly gives ${JSON.stringify(task.target)}, so it may be a leak. ` +
      "If it is not known at the time of predicting, ignore it.";
    warnings.push({ code: "possible_leak", message, column, details: { columns: [column] } });
  }
  for (const column of tame.clocks || validation ? [] : findDrifts(train, task)) {
    const message =
      `${JSON.stringify(task.target)} is different in the latest rows by ${JSON.stringify(column)}. If you will predict later rows, ` +
      "name that column with --time, or their error will be larger than the fit says.";
    warnings.push({ code: "drift", message, column, details: { columns: [column] } });
  }
  return { ...tame, train: literal ? train : { ...train, groups: copies }, warnings };
}

function withoutWild<Rules extends TargetRules>(
  prepared: Prepared<Rules>,
  literal: boolean,
): Prepared<Rules> {
  const { task, train, validation, times, groups } = prepared;
  const column = task.target;
  const wild = task.findWild(train, concatenate([train.targets, validation?.targets ?? []]));
  if (wild.size === 0) return prepared;
  const warningOf = (part: KeptRows | undefined, where: string): Warning[] => {
    const values = [...wild].filter((value) => part?.targets.includes(value));
    if (!part || values.length === 0) return [];
    const { phrase, details } = nameRows(part.kept.filter((_, row) => wild.has(part.targets[row])));
    const outcome = literal
      ? "Mend or blank such cells."
      : `Left out ${details.count === 1 ? "that row" : "those rows"}.`;
    const message =
      `${where}The target ${JSON.stringify(column)} is ${values.join(" or ")} in ${phrase}, ` +
      `far from all its other values, as a slip or a code for unknown would be. ${outcome}`;
    return [{ code: "wild_target", message, column, details: { ...details, columns: [column], values } }];
  };
  const warnings = [
    ...prepared.warnings,
    ...warningOf(train, ""),
    ...warningOf(validation, "In the validation rows: "),
  ];
  if (literal) return { ...prepared, warnings };
  if (validation?.targets.every((value) => wild.has(value))) {
    throw new DataError(`${warnings.at(-1)?.message} No validation row is left.`, { code: "no_targets" });
  }
  const isTame = (row: number): boolean => !wild.has(train.targets[row]);
  return {
    ...prepared,
    train: keepRows(train, isTame),
    validation: validation && keepRows(validation, (row) => !wild.has(validation.targets[row])),
    times: times?.filter((_, row) => isTame(row)),
    groups: groups?.filter((_, row) => isTame(row)),
    warnings,
  };
}

/** The user's own split stands, but they should know if it leaks. */
function overlap(train: Labelled, validation: Labelled): Warning[] {
  const first = train.targets.length;
  const copies = findCopies([train, validation])?.subarray(first) ?? new Int32Array();
  const count = copies.filter((row) => row >= 0 && row < first).length;
  if (count < 0.05 * validation.targets.length) return [];
  const message = `${count} of the ${copies.length} validation rows are copies of training rows, so the error and the intervals may be too small.`;
  return [{ code: "repeated_rows", message, details: { count } }];
}
