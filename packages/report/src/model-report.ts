/** What the page of a model shows. */
import { selectRows, type Table, type Warning } from "@quantab/core";
import { coverage } from "@quantab/evaluation";
import { aimed, describeMetric, measuresFor, taskOf } from "@quantab/evaluation/tasks/internal";
import type { Model } from "@quantab/model";
import { labelled } from "@quantab/model/internal";
import { describeMonotone } from "@quantab/preprocessing/internal";
import { classPredictions } from "./classes.js";
import { effectsOf } from "./effects-report.js";
import type { Figures, ModelReport } from "./model.js";
import type { ClassPredictions, NumericPredictions } from "./prediction-data.js";

/** The levels of the central intervals whose coverage is drawn. */
const LEVELS = [0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95];
const PREDICTIONS = { regression: numbersOf, classification: classesOf };

/** A model file holds no rows, so whatever concerns rows needs `data`. */
export async function modelReportOf(
  model: Model,
  data?: { readonly name: string; readonly table: Table; readonly warnings: readonly Warning[] },
): Promise<ModelReport> {
  const { target, task, schema, summary } = model;
  const { title: metric, name: metricName, baseline: trivial, curve: curveMetric } = taskOf(model).metric;
  const count = (value: number): string => value.toLocaleString("en");
  const report = {
    title: `A model of ${target}`,
    description: [
      `Fitted to ${count(summary.rows)} rows and ${count(schema.columns.length)} of their columns,`,
      `with the preset ${summary.preset} and seed ${summary.seed}. Held out: ${summary.heldOut}.`,
      ...summary.dropped.map(({ name, reason }) => `${name} was dropped because ${reason}.`),
      ...describeMetric(model),
      ...describeMonotone(model),
      ...summary.notes,
    ],
    heldOut: {
      Rows: summary.heldOutRows,
      [metric]: summary.validationError,
      [`${metric} of predicting ${trivial}`]: summary.baselineError,
    },
    metric: metricName,
    curveMetric,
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
      : {
          Accuracy: percent(scores.accuracy),
          "Log loss": scores.logLoss,
          AUC: scores.auc ?? "–",
          Brier: scores.brier ?? "–",
          "In the 90% set": percent(scores.setCoverage90),
          "Labels in it": scores.setSize90 ?? "–",
        };
  const effects = await effectsOf(model, rows);
  const predictions = await PREDICTIONS[task](model, rows, targets);
  return {
    ...report,
    data: {
      name,
      figures: { Rows: scores.rows, ...figures, ...chosenFigure(model, scores, figures) },
      predictions,
      importances,
      effects,
    },
    warnings: [...data.warnings, ...warnings],
  };
}

/** The model's own metric, unless it is among those that every report shows. */
function chosenFigure({ classes, metric }: Model, scores: object, shown: Figures): Figures {
  const measure = metric && measuresFor(classes)[metric];
  if (!measure || Object.keys(shown).some((title) => title.toLowerCase() === measure.key)) return {};
  const title = measure.name.replace(/^./, (letter) => letter.toUpperCase());
  return { [title]: (scores as Figures)[measure.key] ?? "–" };
}

function percent(share?: number): string {
  return share === undefined ? "–" : `${(100 * share).toFixed(1)}%`;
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
  const { probabilities = [] } = await model.predictAsync(rows);
  const values = Float64Array.from(probabilities.flat());
  return classPredictions(model.classes ?? [], values, actual, aimed(values, model.aim));
}
