/** From the user's tables and column options to features and targets. */
import { DataError, selectRows, type Table, takeRows, UsageError, type Warning } from "@quantab/core";
import { nameKey } from "@quantab/core/rows";
import type { Summary } from "@quantab/model";
import { labelled } from "@quantab/model/internal";
import {
  findColumn,
  inferSchema,
  readLabels,
  readNumbers,
  readTimes,
  type Schema,
} from "@quantab/preprocessing";
import { describeTarget } from "@quantab/preprocessing/internal";
import type { Part } from "@quantab/training/internal";
import type { FitOptions } from "./options.js";

/** With fewer rows, nothing can be both learnt and checked. */
const FEWEST_ROWS = 5;
/** Up to this many classes are believed however few the rows. */
const FEW_CLASSES = 20;

export interface Prepared {
  /** The target's name, as the table spells it. */
  readonly target: string;
  readonly classes?: readonly string[];
  readonly schema: Schema;
  readonly dropped: Summary["dropped"];
  readonly train: Part;
  readonly validation?: Part;
  readonly warnings: readonly Warning[];
  /** Each training row's position in the user's table. */
  readonly kept: Int32Array;
  /** By which rows are held out, when the user gives no validation rows. */
  readonly times?: Float64Array;
  readonly groups?: Int32Array;
}

export function prepare(table: Table, options: FitOptions<Table>, literal: boolean): Prepared {
  const { weight, time, group, ignore = [], categorical = [], gaps = [] } = options;
  const named = (role: string, names: readonly (string | undefined)[]): string[] =>
    names.flatMap((name) => (name === undefined ? [] : findColumn(table, name, role).name));
  if (table.rows === 0) throw new DataError("The table has no rows.", { code: "empty_table" });
  const targetColumn = findColumn(table, options.target, "target");
  const target = targetColumn.name;
  const roles = {
    weight: named("weight", [weight]),
    group: named("group", [group]),
    time: named("time", [time]),
  };
  for (const [role, [name]] of Object.entries(roles)) {
    if (name !== target) continue;
    throw new UsageError(`${JSON.stringify(name)} cannot be both the target and the ${role}.`, {
      code: "bad_option",
    });
  }

  const classes = options.task === "classification" ? readLabels(targetColumn, gaps).levels : undefined;
  if (classes && classes.length > Math.max(FEW_CLASSES, table.rows / 2)) {
    throw new DataError(
      `The target ${JSON.stringify(target)} has ${classes.length} different values in ${table.rows} rows, too many to be classes. ` +
        "If it is a quantity, leave out --task classification.",
      { code: "too_many_classes", column: target },
    );
  }
  const {
    schema: ofFeatures,
    dropped,
    warnings,
  } = inferSchema(table, {
    exclude: [target, ...roles.weight, ...roles.group, ...named("ignored", ignore)],
    categorical: named("categorical", categorical),
    literal,
    gaps,
  });
  const described = classes ? undefined : describeTarget(targetColumn, gaps);
  const schema = described?.target ? { ...ofFeatures, target: described.target } : ofFeatures;
  const read = (source: Table, weighted: boolean): Part & { kept: Int32Array; warnings: Warning[] } => {
    const { features, targets, kept, warnings } = labelled(source, { target, classes, schema });
    const weights = weighted && weight !== undefined ? readWeights(source, weight, gaps, kept) : undefined;
    if (!weights?.includes(0)) return { table: features, targets, weights, kept, warnings };
    // A row of no weight must not shape the scaling or the calibration either.
    const counted = Int32Array.from(weights.keys()).filter((row) => weights[row] > 0);
    return {
      ...partOf({ table: features, targets, weights }, counted),
      kept: takeRows(kept, counted),
      warnings,
    };
  };
  const train = read(table, true);
  if (train.targets.length < FEWEST_ROWS) {
    const message = `Fitting needs at least ${FEWEST_ROWS} rows with a target, and the table has ${train.targets.length}.`;
    throw new DataError(message, { code: "too_few_rows" });
  }
  const given = options.validation;
  const hasWeights = !!given?.columns.some(({ name }) => nameKey(name) === nameKey(weight ?? ""));
  const validation = given && inValidation(() => read(given, hasWeights));
  const ofValidation = (validation?.warnings ?? []).map((warning) => ({
    ...warning,
    message: `In the validation rows: ${warning.message}`,
  }));

  const all = [...warnings, ...(described?.warnings ?? []), ...train.warnings, ...ofValidation];
  const distinct = [...new Map(all.map((warning) => [warning.message, warning])).values()];
  return {
    target,
    classes,
    schema,
    dropped,
    train,
    validation,
    kept: train.kept,
    ...(!validation && {
      times:
        time === undefined
          ? undefined
          : takeRows(readTimes(findColumn(table, time, "time"), gaps), train.kept),
      groups:
        group === undefined
          ? undefined
          : takeRows(readLabels(findColumn(table, group, "group"), gaps).codes, train.kept),
    }),
    warnings: distinct,
  };
}

export function partOf({ table, targets, weights }: Part, rows: Int32Array): Part {
  return {
    table: selectRows(table, rows),
    targets: takeRows(targets, rows),
    weights: weights && takeRows(weights, rows),
  };
}

function readWeights(table: Table, name: string, gaps: readonly string[], kept: Int32Array): Float64Array {
  const weights = takeRows(readNumbers(findColumn(table, name, "weight"), "weight", gaps), kept);
  const bad = weights.findIndex((weight) => !(weight >= 0));
  if (bad < 0 && weights.some((weight) => weight > 0)) return weights;
  const found =
    bad < 0
      ? "0 in every row"
      : `${Number.isNaN(weights[bad]) ? "blank" : weights[bad]} in row ${kept[bad] + 1}`;
  throw new DataError(`The weight ${JSON.stringify(name)} is ${found}. Weights are numbers from 0 up.`, {
    code: "bad_weight",
    column: name,
  });
}

/** Says which of the two tables an error is about. */
function inValidation<Result>(read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (error instanceof Error) error.message = `In the validation rows: ${error.message}`;
    throw error;
  }
}
