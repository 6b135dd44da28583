/** What would ruin a model without a word: wild targets, copies of rows, and a column that gives the target away. */
import { DataError, type Labelled, listNames, takeRows, type Warning } from "@quantab/core";
import { concatenate, nameRows, takeLabelled } from "@quantab/core/internal";
import { findCopies, findLeaks, findWild } from "@quantab/preprocessing/internal";
import type { Prepared } from "./prepare.js";

/** With `literal`, as under the paper's protocol, nothing is changed and there are only warnings. */
export function screen(prepared: Prepared, literal: boolean): Prepared {
  const tame = prepared.classes ? prepared : withoutWild(prepared, literal);
  const { target, train, validation, times, groups, kept } = tame;
  const copies = findCopies([train]);
  const warnings = [...tame.warnings];
  const rowsWhere = (test: (row: number) => boolean): Int32Array => kept.filter((_, row) => test(row));

  if (copies && literal && !validation && !times && !groups) {
    const { phrase, details } = nameRows(rowsWhere((row) => copies[row] >= 0 && copies[row] !== row));
    const message = `Copies of earlier rows (${phrase}) may be held out, which makes the error and the intervals too small.`;
    warnings.push({ code: "repeated_rows", message, details });
  }
  if (validation) warnings.push(...overlap(train, validation));
  for (const column of findLeaks({ ...train, groups: copies })) {
    const message =
      `Column ${JSON.stringify(column)} alone nearly gives ${JSON.stringify(target)}, so it may be a leak. ` +
      "If it is not known at the time of predicting, ignore it.";
    warnings.push({ code: "possible_leak", message, column, details: { columns: [column] } });
  }
  return { ...tame, train: literal ? train : { ...train, groups: copies }, warnings };
}

function withoutWild(prepared: Prepared, literal: boolean): Prepared {
  const { target, train, validation, kept, times, groups } = prepared;
  const wild = findWild(train, concatenate([train.targets, validation?.targets ?? []]));
  if (wild.size === 0) return prepared;
  const rowsOf = ({ targets }: Labelled, isWild: boolean): Int32Array =>
    Int32Array.from(targets.keys()).filter((row) => wild.has(targets[row]) === isWild);
  const warningOf = (part: Labelled | undefined, where: string): Warning[] => {
    const rows = part ? rowsOf(part, true) : new Int32Array();
    if (!part || rows.length === 0) return [];
    const { phrase, details } = nameRows(takeRows((part as Labelled & { kept: Int32Array }).kept, rows));
    const values = [...new Set(takeRows(part.targets, rows))];
    const message =
      `${where}The target ${JSON.stringify(target)} is ${listNames(values.map(String), 4).replaceAll('"', "")} in ${phrase}, ` +
      `far from all its other values, as a slip or a code for unknown would be. ${
        literal ? "Mend or blank such cells." : `Left out ${rows.length === 1 ? "that row" : "those rows"}.`
      }`;
    return [
      { code: "wild_target", message, column: target, details: { ...details, columns: [target], values } },
    ];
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
  const tame = rowsOf(train, false);
  return {
    ...prepared,
    train: takeLabelled(train, tame),
    validation: validation && takeLabelled(validation, rowsOf(validation, false)),
    kept: takeRows(kept, tame),
    times: times && takeRows(times, tame),
    groups: groups && takeRows(groups, tame),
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
