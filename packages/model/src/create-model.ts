/** A model, from its stored contents and their predictor. */
import { type Estimate, listNames, QuantabError, type Table, UsageError, type Warning } from "@quantab/core";
import { type Chunk, tableForModel } from "@quantab/core/rows";
import { type Question, taskOf } from "@quantab/evaluation/tasks/internal";
import { conform, findColumn } from "@quantab/preprocessing";
import { type LabelledRows, type Profile, readLabelled } from "@quantab/preprocessing/internal";
import {
  type ContributionOptions,
  type Contributions,
  contributionsOf,
  type Probing,
} from "./contributions.js";
import { driftOf } from "./drift.js";
import { type Contents, writeModel } from "./file.js";
import { gapWarnings, withGaps } from "./gaps.js";
import { scoreGroups } from "./groups.js";
import { permutationImportance } from "./importance.js";
import type { Model, PredictOptions, Rows } from "./model.js";
import { quartilesOf, scaleWarnings, withoutWild } from "./new-targets.js";
import type { EnsemblePredictor } from "./predictor.js";
import { recalibrate } from "./recalibrate.js";

export function createModel(contents: Contents, predictor: EnsemblePredictor): Model {
  const { target, classes, schema, calibration, classCalibration, metric, aim, gaps, summary } = contents;
  const task = taskOf(contents);
  const answers = task.answers(contents);
  const names = [...schema.columns.map(({ name }) => name), target];
  const tableOf = (rows: Rows): Chunk => {
    if (Array.isArray(rows)) return tableForModel(rows, names);
    if (Array.isArray((rows as Table | undefined)?.columns)) return rows as Table;
    throw new UsageError("Expected an array of rows. For one row, pass [row].", { code: "not_rows" });
  };
  const nothing: Estimate = { values: new Float64Array(0), noiseVariance: new Float64Array(0) };
  const finish = (found: Estimate, features: Table): Estimate =>
    answers.refine(withGaps(finite(found, features), features, gaps));

  const estimate = (rows: Rows, spread: boolean): Estimate => {
    const table = tableOf(rows);
    if (table.rows === 0) return nothing;
    const { table: features } = conform(table, schema);
    return finish(predictor.estimate(features, { spread }), features);
  };
  const estimateFeatures = async (features: Table, spread: boolean): Promise<Estimate> =>
    features.rows === 0 ? nothing : finish(await predictor.estimateAsync(features, { spread }), features);

  const profiled = (): Contents & { readonly profile: Profile } => {
    const { profile } = contents;
    if (profile) return { ...contents, profile };
    const message =
      "This model was stored without the summary of its columns that contributions and drift need. Fit it again.";
    throw new UsageError(message, { code: "no_profile" });
  };
  const probing = (
    features: Table,
    found: Estimate,
    options: ContributionOptions,
  ): Probing<Contributions[]> => contributionsOf(features, found, { ...profiled(), answers }, options);
  const contributionsAsync = async (steps: Probing<Contributions[]>): Promise<Contributions[]> => {
    let step = steps.next();
    while (!step.done) step = steps.next(await estimateFeatures(step.value, false));
    return step.value;
  };

  const ask = <Answer>(question: Question<Answer>, rows: Rows): Answer[] => question.of(estimate(rows, true));

  return {
    target,
    task: task.name,
    classes,
    schema,
    calibration,
    classCalibration,
    metric,
    aim,
    summary,
    warnings: predictor.warnings,
    toBytes: () => writeModel(contents),
    predict: (rows) => answers.points(estimate(rows, false)),
    quantiles: (rows, levels) => ask(answers.quantiles(levels), rows),
    labels: (rows) => ask(answers.labels(), rows),
    probabilities: (rows) => ask(answers.probabilities(), rows),
    sets: (rows, level) => ask(answers.sets(level), rows),
    noiseVariance(rows) {
      const { noiseVariance } = estimate(rows, true);
      return noiseVariance && Array.from(noiseVariance);
    },
    contributions(rows, options = {}) {
      const { table: features } = conform(tableOf(rows), schema);
      const found =
        features.rows === 0 ? nothing : finish(predictor.estimate(features, { spread: false }), features);
      const steps = probing(features, found, options);
      let step = steps.next();
      while (!step.done)
        step = steps.next(finish(predictor.estimate(step.value, { spread: false, quick: true }), step.value));
      return step.value;
    },
    async predictAsync(
      rows,
      { quantiles: levels, sets: level, contributions, ...others }: PredictOptions = {},
    ) {
      const quantiles = levels && answers.quantiles(levels);
      const sets = level === undefined ? undefined : answers.sets(level);
      const table = tableOf(rows);
      const { table: features, warnings } =
        table.rows > 0 ? conform(table, schema) : { table: { rows: 0, columns: [] }, warnings: [] };
      const found = await estimateFeatures(features, !!quantiles);
      return {
        predictions: answers.points(found),
        ...(quantiles && { quantiles: quantiles.of(found) }),
        ...answers.extras(found),
        ...(sets && { sets: sets.of(found) }),
        ...(contributions && {
          contributions: await contributionsAsync(
            probing(features, found, contributions === true ? {} : contributions),
          ),
        }),
        warnings: [
          ...unknownOptions(others, ["quantiles", "sets", "contributions"]),
          ...warnings,
          ...gapWarnings(features, gaps, (row) => row + (table.firstRow ?? 0)),
          ...(found.warnings ?? []),
          ...((quantiles ?? sets)?.warnings ?? []),
        ],
      };
    },
    async evaluate(rows, { by, ...others } = {}) {
      const table = tableOf(rows);
      const column = by === undefined ? undefined : findColumn(table, by, "group");
      const read = readLabelled(table, task, schema);
      const { features, targets, kept } = read;
      const found = await estimateFeatures(features, true);
      return {
        ...answers.score(found, targets),
        ...(column && { groups: scoreGroups(column, schema.gaps, read, found, answers, classes) }),
        warnings: [
          ...unknownOptions(others, ["by"]),
          ...withoutWild(read, contents, "Mend or blank such cells, or they will decide the scores.")
            .warnings,
          ...scaleWarnings(targets, quartilesOf(found, answers, contents), contents),
          ...gapWarnings(features, gaps, (row) => kept[row]),
        ],
      };
    },
    async explain(rows, { seed = 0, ...others } = {}) {
      const errorOf = async (features: Table, targets: Float64Array): Promise<number> =>
        task.error(task.reduce((await estimateFeatures(features, false)).values, targets), targets);
      const found = await permutationImportance(readLabelled(tableOf(rows), task, schema), errorOf, seed);
      return { ...found, warnings: [...unknownOptions(others, ["seed"]), ...found.warnings] };
    },
    async drift(rows, { ignore = [], ...others } = {}) {
      const found = await driftOf(
        tableOf(rows),
        profiled(),
        task,
        (own) => estimateFeatures(own, true),
        ignore,
      );
      return { ...found, warnings: [...unknownOptions(others, ["ignore"]), ...found.warnings] };
    },
    async recalibrate(rows) {
      const recent = withoutWild(readLabelled(tableOf(rows), task, schema), contents);
      const blend = async (features: Table): Promise<Estimate> =>
        finite(await predictor.estimateAsync(features, { spread: true }), features);
      const fresh = await recalibrate(contents, task, recent, blend);
      return { ...createModel(fresh.contents, predictor), warnings: fresh.warnings };
    },
  };
}

/** The rows that have a model's target, conformed to its schema. */
export function labelled(table: Chunk, model: Pick<Model, "target" | "classes" | "schema">): LabelledRows {
  return readLabelled(table, taskOf(model), model.schema);
}

function unknownOptions(others: object, known: readonly string[]): Warning[] {
  return Object.keys(others).map((option) => ({
    code: "unknown_option",
    message: `There is no option ${JSON.stringify(option)}, so it is ignored. It takes ${listNames(known)}.`,
    details: { option },
  }));
}

/** The last guard against a NaN in anyone's output. */
function finite(estimate: Estimate, { rows }: Table): Estimate {
  for (const values of [estimate.values, estimate.knots ?? new Float64Array()]) {
    let position = 0;
    while (position < values.length && Number.isFinite(values[position])) position++;
    if (position === values.length) continue;
    const row = 1 + Math.floor((position * rows) / values.length);
    const message = `The model gives no finite number for row ${row}. A network may have nearly diverged, and need lower rates; or an estimator cannot take such a row.`;
    throw new QuantabError(message, { code: "overflow", row });
  }
  return estimate;
}
