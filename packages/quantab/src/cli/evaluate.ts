/** The two commands that judge a model on rows that have the target. */
import { readTable } from "@quantab/datasets";
import type { ModelFlags, TableFlags } from "./flags.js";
import { openModelFile } from "./open.js";
import { aligned, figure, print, printJson, printWarnings } from "./print.js";

interface JudgeFlags extends ModelFlags, TableFlags {
  readonly json?: boolean;
  readonly seed?: number;
}

const TITLES: Record<string, string> = {
  rows: "Rows",
  rmse: "RMSE",
  mae: "MAE",
  r2: "R²",
  crps: "CRPS",
  coverage90: "Coverage of the 90% interval",
  intervalScore90: "Interval score (90%)",
  accuracy: "Accuracy",
  logLoss: "Log loss",
  auc: "AUC",
};

export async function runEvaluate(path: string, data: string, flags: JudgeFlags): Promise<void> {
  const model = await openModelFile(path, flags);
  const read = await readTable(data, flags);
  const { scores, warnings } = await model.evaluate(read.table);
  printWarnings([...read.warnings, ...warnings]);
  if (flags.json) printJson(scores);
  else print(...aligned(Object.entries(scores).map(([name, value]) => [TITLES[name], value ?? "undefined"])));
}

export async function runExplain(path: string, data: string, flags: JudgeFlags): Promise<void> {
  const model = await openModelFile(path, flags);
  const read = await readTable(data, flags);
  const { warnings, ...explanation } = await model.explain(read.table, { seed: flags.seed });
  printWarnings([...read.warnings, ...warnings]);
  if (flags.json) return printJson(explanation);
  const { rows, error, importances } = explanation;
  const metric = TITLES[model.classes ? "logLoss" : "rmse"];
  const lines = importances.map(({ column, importance, deviation }) => [column, importance, deviation]);
  print(
    `${metric} is ${figure(error)} on ${figure(rows)} rows. Shuffling one column raises it by:`,
    ...aligned([["column", "rise", "±"], ...lines], "  "),
  );
}
