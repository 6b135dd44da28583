/** The two commands that judge a model on rows that have the target. */
import { readTable } from "@quantab/datasets";
import { taskOf } from "@quantab/evaluation/tasks/internal";
import type { ClassOutcome, GroupScores, Model } from "@quantab/model";
import { TITLES } from "./describe.js";
import type { ModelFlags, TableFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { aligned, figure, print, printJson, printWarnings } from "./print.js";

interface JudgeFlags extends ModelFlags, TableFlags {
  readonly json?: boolean;
  readonly seed?: number;
  readonly by?: string;
}

export async function runEvaluate(path: string, data: string, flags: JudgeFlags): Promise<void> {
  const model = await openModelFile(path, flags);
  const read = await readTable(data, flags);
  const { scores, byClass, groups, warnings } = await model.evaluate(read.table, { by: flags.by });
  printWarnings([...read.warnings, ...warnings]);
  if (flags.json) return printJson({ ...scores, byClass, groups });
  print(
    ...aligned(Object.entries(scores).map(([name, value]) => [TITLES[name], value ?? "undefined"])),
    ...(byClass ? describeClasses(byClass) : []),
    ...(groups ? describeGroups(model, String(flags.by), groups) : []),
  );
}

/** Past these, the table of groups would not fit a terminal. */
const MOST = { groups: 20, letters: 32 };

function shortened(label: string): string {
  const letters = [...label.normalize()];
  return (letters.length > MOST.letters ? [...letters.slice(0, MOST.letters - 1), "…"] : letters).join("");
}

function describeGroups(model: Model, column: string, groups: readonly GroupScores[]): string[] {
  const { key } = taskOf(model).metric;
  const titles = {
    ...{ rows: "rows", [key]: TITLES[key] },
    ...(model.classes
      ? {
          ...{ accuracy: TITLES.accuracy, calibrationError: TITLES.calibrationError },
          ...{ bias: "bias", biasOf: "of class", setCoverage90: "in 90% set" },
        }
      : { bias: "bias", coverage90: "in 90% interval" }),
  };
  const isLong = groups.length > MOST.groups;
  const shown = isLong ? groups.toSorted((a, b) => b.rows - a.rows).slice(0, MOST.groups) : groups;
  const lines = shown.map(({ group, biasOf = "", ...scores }) => {
    const cells: Record<string, string | number | null> = { ...scores, biasOf: shortened(biasOf) };
    return [shortened(group ?? "(blank)"), ...Object.keys(titles).map((name) => cells[name] ?? "–")];
  });
  const which = isLong
    ? `, the ${MOST.groups} largest of ${figure(groups.length)} groups (--json has all)`
    : "";
  return [
    "",
    `By ${JSON.stringify(column)}${which}:`,
    ...aligned([["group", ...Object.values(titles)], ...lines], "  "),
  ];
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
    `${metric} is ${figure(error)} on ${figure(rows)} ${rows === 1 ? "row" : "rows"}. Shuffling one column raises it by:`,
    ...aligned([["column", "rise", "±"], ...lines], "  "),
  );
}
