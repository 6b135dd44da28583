/** The two commands that judge a model on rows that have the target. */
import { readTable } from "@quantab/datasets";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import type { ClassOutcome } from "@quantab/model";
import { TITLES } from "./describe.js";
import type { ModelFlags, TableFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { aligned, figure, print, printJson, printWarnings } from "./print.js";

interface JudgeFlags extends ModelFlags, TableFlags {
  readonly json?: boolean;
  readonly seed?: number;
}

export async function runEvaluate(path: string, data: string, flags: JudgeFlags): Promise<void> {
  const model = await openModelFile(path, flags);
  const read = await readTable(data, flags);
  const { scores, byClass, warnings } = await model.evaluate(read.table);
  printWarnings([...read.warnings, ...warnings]);
  if (flags.json) return printJson({ ...scores, byClass });
  print(
    ...aligned(Object.entries(scores).map(([name, value]) => [TITLES[name], value ?? "undefined"])),
    ...(byClass ? describeClasses(byClass) : []),
  );
}

/** A wider confusion table would not fit a terminal. */
const MOST_COLUMNS = 12;

function describeClasses(classes: readonly ClassOutcome[]): string[] {
  const scores = classes.map((own) => [
    own.label,
    own.rows,
    ...[own.precision, own.recall, own.setCoverage90].map((share) =>
      (share === null ? "–" : share.toFixed(3)).padStart(5),
    ),
  ]);
  const mistakes = classes
    .flatMap(({ label, predicted }, actual) =>
      predicted.flatMap((rows, given) => (given !== actual && rows > 0 ? [{ label, given, rows }] : [])),
    )
    .sort((a, b) => b.rows - a.rows);
  const [title, ...confusion] =
    classes.length <= MOST_COLUMNS
      ? [
          ["Rows of each actual class, by the class predicted:"],
          ["actual", ...classes.map(({ label }) => label)],
          ...classes.map(({ label, predicted }) => [label, ...predicted]),
        ]
      : [
          ["The most frequent mistakes (--json has the whole confusion table):"],
          ["actual", "predicted", "rows"],
          ...mistakes
            .slice(0, MOST_COLUMNS)
            .map(({ label, given, rows }) => [label, classes[given].label, rows]),
        ];
  return [
    "",
    "By class:",
    ...aligned([["class", "rows", "precision", "recall", "in 90% set"], ...scores], "  "),
    "",
    String(title),
    ...aligned(confusion, "  "),
  ];
}

export async function runExplain(path: string, data: string, flags: JudgeFlags): Promise<void> {
  const model = await openModelFile(path, flags);
  const read = await readTable(data, flags);
  const { warnings, ...explanation } = await model.explain(read.table, { seed: flags.seed });
  printWarnings([...read.warnings, ...warnings]);
  if (flags.json) return printJson(explanation);
  const { rows, error, importances } = explanation;
  const metric = taskOf(model).metric.title;
  const lines = importances.map(({ column, importance, deviation }) => [column, importance, deviation]);
  print(
    `${metric} is ${figure(error)} on ${figure(rows)} rows. Shuffling one column raises it by:`,
    ...aligned([["column", "rise", "±"], ...lines], "  "),
  );
}
