/** What the page of a model shows. */
import { mean, selectRows, type Table, type Warning } from "@quantab/core";
import { coverage } from "@quantab/evaluation";
import { groupBy } from "@quantab/evaluation/comparison";
import type { Model } from "@quantab/model";
import { labelled } from "@quantab/model/internal";
import type { Figures, ModelReport } from "./model.js";
import type { ClassPredictions, NumericPredictions } from "./predictions.js";

/** The levels of the central intervals whose coverage is drawn. */
const LEVELS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];

/** A model file holds no rows, so whatever concerns rows needs `data`. */
export async function modelReportOf(
  model: Model,
  data?: { readonly name: string; readonly table: Table; readonly warnings: readonly Warning[] },
): Promise<ModelReport> {
  const { target, task, schema, summary } = model;
  const [metric, trivial] = task === "regression" ? ["RMSE", "the mean"] : ["Log loss", "the frequencies"];
  const count = (value: number): string => value.toLocaleString("en");
  const report = {
    title: `A model of ${target}`,
    description: [
      `Fitted to ${count(summary.rows)} rows and ${count(schema.columns.length)} of their columns,`,
      `with the preset ${summary.preset} and seed ${summary.seed}. Held out: ${summary.heldOut}.`,
      ...summary.dropped.map(({ name, reason }) => `${name} was dropped because ${reason}.`),
      ...summary.notes,
    ],
    heldOut: {
      Rows: summary.heldOutRows,
      [metric]: summary.validationError,
      [`${metric} of predicting ${trivial}`]: summary.baselineError,
    },
    curve: summary.curve,
    members: summary.members,
  };
  if (!data) return report;

  const { name, table } = data;
  const { kept, targets } = labelled(table, model);
  const rows = selectRows(table, kept);
  const { scores, warnings } = await model.evaluate(table);
  const { importances } = await model.explain(rows);
  const figures: Figures =
    "rmse" in scores
      ? {
          RMSE: scores.rmse,
          MAE: scores.mae,
          "R²": scores.r2,
          CRPS: scores.crps,
          "In the 90% interval": percent(scores.coverage90),
        }
      : { Accuracy: percent(scores.accuracy), "Log loss": scores.logLoss, AUC: scores.auc ?? "–" };
  const predictions = await (task === "regression" ? numbersOf : classesOf)(model, rows, targets);
  return {
    ...report,
    data: { name, figures: { Rows: scores.rows, ...figures }, predictions, importances },
    warnings: [...data.warnings, ...warnings],
  };
}

function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

async function numbersOf(model: Model, rows: Table, actual: Float64Array): Promise<NumericPredictions> {
  const ends = LEVELS.flatMap((level) => [(1 - level) / 2, (1 + level) / 2]);
  const { predictions, quantiles = [] } = await model.predictAsync(rows, { quantiles: ends });
  const calibration = LEVELS.map((claimed, position) => {
    const [low, high] = [0, 1].map((end) => quantiles.map((row) => row[2 * position + end]));
    return { claimed, observed: coverage(low, high, actual), rows: actual.length };
  });
  return { task: "regression", actual, predicted: predictions, calibration };
}

async function classesOf(model: Model, rows: Table, actual: Float64Array): Promise<ClassPredictions> {
  const { classes = [] } = model;
  const { predictions, probabilities = [] } = await model.predictAsync(rows);
  const confusion = classes.map(() => classes.map(() => 0));
  // A class that the model does not know has no row in the table, and counts as a miss in the calibration.
  for (const [row, given] of predictions.entries()) if (actual[row] >= 0) confusion[actual[row]][given]++;

  const answers = predictions
    .map((given, row) => ({ confidence: probabilities[row][given], right: Number(given === actual[row]) }))
    .sort((a, b) => a.confidence - b.confidence);
  const binOf = ({ confidence }: { confidence: number }): string =>
    String(Math.min(9, Math.floor(10 * confidence)));
  const calibration = Array.from(groupBy(answers, binOf).values(), (bin) => ({
    claimed: mean(bin.map((answer) => answer.confidence)),
    observed: mean(bin.map((answer) => answer.right)),
    rows: bin.length,
  }));
  return { task: "classification", classes, confusion, calibration };
}
