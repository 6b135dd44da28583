/** Reads a table, and trains on it, away from the page's thread. */
import { type Column, createGenerator, mean, selectRows, type Table } from "@quantab/core";
import { makeFolds, parseTable } from "@quantab/datasets/portable";
import type { RegressionScores } from "@quantab/model";
import { findColumn, readNumbers } from "@quantab/preprocessing";
import { fit } from "quantab/browser";
import type { Preview, Reply, Request, Result } from "./messages.js";

const PREVIEW_ROWS = 4;
const FEWEST_ROWS = 20;
const MOST_POINTS = 300;
const TIME_LIMIT_MS = 60_000;

/** One small network, so that there is one curve to watch, and a result in seconds. */
const SETTINGS = {
  backbone: { name: "mlp", layers: 2, width: 64 },
  objective: { name: "adaqr", quantiles: 32 },
  optimizer: { name: "muon", muonLr: 0.02, lr: 0.003 },
  training: { batchSize: 128, epochs: 200, patience: 20 },
};

function reply(message: Reply): void {
  postMessage(message);
}

function cellOf(column: Column, row: number): string {
  if (column.kind === "text") return column.levels[column.codes[row]] ?? "";
  const value = column.values[row];
  if (Number.isNaN(value)) return "";
  return column.kind === "date" ? new Date(value).toISOString().replace("T00:00:00.000Z", "") : String(value);
}

function previewOf({ rows, columns }: Table): Preview {
  if (!columns.some(({ kind }) => kind === "number"))
    throw new Error("This table has no column of numbers to predict.");
  const shown = columns.map((column) => ({
    name: column.name,
    numeric: column.kind === "number",
    cells: Array.from({ length: Math.min(rows, PREVIEW_ROWS) }, (_, row) => cellOf(column, row)),
  }));
  return { rows, columns: shown };
}

/** Tests on rows that stopping and calibration never saw, so that the scores do not flatter. */
async function train(table: Table, target: string): Promise<Omit<Result, "warnings"> & { notes: string[] }> {
  const targetsOf = (rows: Table): Float64Array => readNumbers(findColumn(rows, target, "target"), "target");
  const targets = targetsOf(table);
  const labelled = selectRows(
    table,
    [...targets.keys()].filter((row) => !Number.isNaN(targets[row])),
  );
  if (labelled.rows < FEWEST_ROWS) {
    throw new Error(
      `"${target}" has ${labelled.rows} values. Training and testing need at least ${FEWEST_ROWS}.`,
    );
  }
  const generator = createGenerator(0);
  const [split] = makeFolds({ rows: labelled.rows, folds: 1, generator });
  const [learnt, test] = [split.train, split.validation].map((rows) => selectRows(labelled, rows));

  const model = await fit(learnt, {
    ...SETTINGS,
    task: "regression",
    target,
    timeLimitMs: TIME_LIMIT_MS,
    onProgress({ epoch, validationError: error }) {
      if (epoch !== undefined && error !== undefined) reply({ kind: "epoch", epoch, error });
    },
  });

  reply({ kind: "testing" });
  const shown = selectRows(test, generator.permutation(test.rows).subarray(0, MOST_POINTS));
  const {
    predictions,
    quantiles = [],
    warnings,
  } = await model.predictAsync(shown, { quantiles: [0.05, 0.95] });
  const actual = targetsOf(shown);
  const centre = mean(targetsOf(learnt));
  const blank = table.rows - labelled.rows;
  return {
    scores: (await model.evaluate(test)).scores as RegressionScores,
    baseline: Math.sqrt(mean(targetsOf(test).map((value) => (value - centre) ** 2))),
    points: quantiles.map(([low, high], row) => ({
      actual: actual[row],
      predicted: predictions[row],
      low,
      high,
    })),
    importances: (await model.explain(test)).importances,
    bytes: new Uint8Array(model.toBytes()),
    notes: [
      ...(test.rows < 500
        ? [`With only ${test.rows} rows to test on, these figures depend on the luck of the split.`]
        : []),
      ...(blank > 0 ? [`"${target}" is blank in ${blank} of the rows, which are left out.`] : []),
      ...[...model.warnings, ...warnings].map(({ message }) => message),
    ],
  };
}

addEventListener("message", async ({ data: request }: MessageEvent<Request>) => {
  try {
    const { file } = request;
    const { table, warnings } = await parseTable(new Uint8Array(await file.arrayBuffer()), file.name);
    if (request.kind === "read") reply({ kind: "preview", preview: previewOf(table) });
    else {
      const { notes, ...result } = await train(table, request.target);
      reply({
        kind: "result",
        result: { ...result, warnings: [...warnings.map(({ message }) => message), ...notes] },
      });
    }
  } catch (error) {
    reply({ kind: "error", message: (error as Error).message });
  }
});
