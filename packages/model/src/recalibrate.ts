/** The same members, with the calibration that recent rows call for. */
import { DataError, type Estimate, selectRows, type Table, takeRows, type Warning } from "@quantab/core";
import { recalibrated, type ServedTask } from "@quantab/evaluation/tasks/internal";
import type { LabelledRows } from "@quantab/preprocessing/internal";
import type { Contents } from "./file.js";
import { classWarnings, coverageOf, quartilesOf, scaleWarnings, trainingWarnings } from "./new-targets.js";
import { inFolder } from "./tensor-names.js";

/** With fewer than `least`, a 90% interval would rest on a row or two. With fewer than `sound`, it is rough. */
const ROWS = { least: 30, sound: 200 };
const NOTE = "Recalibrated on";

/** `estimate` gives the members' blend for the rows, before any calibration. */
export async function recalibrate(
  contents: Contents,
  task: ServedTask,
  { features, targets, warnings }: LabelledRows,
  estimate: (features: Table) => Promise<Estimate>,
): Promise<{ contents: Contents; warnings: Warning[] }> {
  // A class that the model does not know says nothing of its calibration.
  const rows = [...targets.keys()].filter((row) => !task.classes || targets[row] >= 0);
  const count = rows.length;
  const few = { code: "too_few_rows", count };
  if (count < ROWS.least)
    throw new DataError(
      `Recalibrating needs at least ${ROWS.least} rows with a target, and there are ${count}.`,
      few,
    );
  const error = (2 * Math.sqrt((0.9 * 0.1) / count)).toFixed(2);
  const message = `With ${count} rows, a coverage of 0.9 may be off by ${error}. Give ${ROWS.sound} or more if you can.`;

  const time = features.columns[contents.profile?.time ?? -1];
  const times = time?.kind === "text" ? undefined : time?.values;
  if (times) rows.sort((a, b) => (times[a] || 0) - (times[b] || 0));
  const recent = { estimate: await estimate(selectRows(features, rows)), targets: takeRows(targets, rows) };
  const answers = task.answers(contents);
  const served = answers.refine(recent.estimate);
  const doubts = [
    ...scaleWarnings(recent.targets, quartilesOf(served, answers, contents), contents),
    ...classWarnings(served, recent.targets, count < targets.length, contents),
  ];
  const fault = doubts.find(({ code }) => code !== "scarce_class");
  if (fault) throw new DataError(fault.message, { code: fault.code, column: fault.column });
  const coverage90 = coverageOf(served, recent.targets, answers);

  // Format 1 has no place for all that a calibration may now hold.
  const { estimator, state = null, summary, ...rest } = contents;
  const single = !rest.parts && {
    parts: [{ estimator, state, share: 1 }],
    tensors: Object.fromEntries(inFolder("part0", rest.tensors)),
  };
  const notes = [...summary.notes.filter((note) => !note.startsWith(NOTE)), `${NOTE} ${count} recent rows.`];
  return {
    contents: {
      ...{ ...rest, ...single, summary: { ...summary, notes } },
      ...recalibrated(task, contents, recent, times && [count >> 1, count - (count >> 1)]),
    },
    warnings: [
      ...warnings,
      ...doubts,
      ...trainingWarnings(served, recent.targets, coverage90, task, contents),
      ...(count < ROWS.sound ? [{ code: few.code, message, details: { count } }] : []),
    ],
  };
}
