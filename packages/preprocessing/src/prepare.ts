/** From the user's tables and column options to clean training rows. */
import {
  type Column,
  DataError,
  type Labelled,
  type Table,
  takeRows,
  UsageError,
  type Warning,
} from "@quantab/core";
import { takeLabelled } from "@quantab/core/internal";
import { nameKey } from "@quantab/core/rows";
import { readLabels } from "./categories.js";
import { type Clocks, findClocks } from "./clocks.js";
import { readTimes } from "./dates.js";
import { type InferredSchema, inferSchema } from "./infer-schema.js";
import { type LabelledRows, readLabelled } from "./labelled.js";
import { withMonotone } from "./monotone.js";
import { findColumn } from "./names.js";
import { readNumbers } from "./numbers.js";
import type { NumberSchema } from "./schema.js";
import type { TargetRules } from "./target.js";
import { withoutTotals } from "./totals.js";

/** With fewer rows, nothing can be both learnt and checked. */
const FEWEST_ROWS = 5;

/** What the user says of the columns; `fit` documents each. */
export interface ColumnRoles {
  readonly target: string;
  readonly weight?: string;
  readonly time?: string;
  readonly group?: string;
  readonly ignore?: readonly string[];
  readonly categorical?: readonly string[];
  readonly text?: readonly string[];
  readonly words?: boolean;
  readonly numeric?: readonly string[];
  readonly dates?: readonly string[];
  readonly gaps?: readonly string[];
  readonly increasing?: readonly string[];
  readonly decreasing?: readonly string[];
}

/** Rows of one of the user's tables. */
export interface KeptRows extends Labelled {
  /** Each one's position there. */
  readonly kept: Int32Array;
}

export interface Prepared<Rules extends TargetRules = TargetRules> extends InferredSchema, Partial<Clocks> {
  readonly task: Rules;
  readonly train: KeptRows;
  readonly validation?: KeptRows;
  /** The features of all the table's rows, if some have no target. New rows will be like these. */
  readonly everyRow?: Table;
  /** By which rows are held out, when the user gives no validation rows. */
  readonly times?: Float64Array;
  readonly groups?: Int32Array;
}

/** The task that a target column poses, how it writes its numbers, and what the user should know. */
export interface InferredTask<Rules> {
  readonly task: Rules;
  readonly target?: NumberSchema;
  readonly warnings: readonly Warning[];
}

/** With `literal`, as under the paper's protocol, no column is dropped as an identifier. */
export function prepare<Rules extends TargetRules>(
  tables: { readonly train: Table; readonly validation?: Table },
  options: ColumnRoles & { readonly literal?: boolean },
  inferTask: (target: Column) => InferredTask<Rules>,
): Prepared<Rules> {
  const { weight, time, group, ignore = [], categorical = [], gaps = [], literal } = options;
  const { table, warnings: ofTotals } = withoutTotals(tables.train, options.target);
  const named = (role: string, names: readonly (string | undefined)[]): string[] =>
    names.flatMap((name) => (name === undefined ? [] : findColumn(table, name, role).name));
  if (table.rows === 0) throw new DataError("The table has no rows.", { code: "empty_table" });
  const target = findColumn(table, options.target, "target");
  const roles = {
    weight: named("weight", [weight]),
    group: named("group", [group]),
    time: named("time", [time]),
  };
  for (const [role, [name]] of Object.entries(roles)) {
    if (name !== target.name) continue;
    throw new UsageError(`${JSON.stringify(name)} cannot be both the target and the ${role}.`, {
      code: "bad_option",
    });
  }

  const { task, ...ofTarget } = inferTask(target);
  const typed = inferSchema(table, {
    exclude: [target.name, ...roles.weight, ...roles.group, ...named("ignored", ignore)],
    categorical: named("categorical", categorical),
    text: named("text", options.text ?? []),
    words: options.words,
    numeric: options.numeric,
    dates: options.dates,
    literal,
    gaps,
  });
  const inferred = withMonotone(typed, table, options, task);
  const schema = ofTarget.target ? { ...inferred.schema, target: ofTarget.target } : inferred.schema;
  const weigh = (
    source: Table,
    rows: LabelledRows,
    weighted: boolean,
  ): KeptRows & { warnings: Warning[] } => {
    const { features, targets, kept, warnings } = rows;
    const weights = weighted && weight !== undefined ? readWeights(source, weight, gaps, kept) : undefined;
    const all = { table: features, targets, weights, kept, warnings };
    // A row of no weight must not shape the scaling or the calibration either.
    return weights?.includes(0) ? { ...keepRows(all, (row) => weights[row] > 0), warnings } : all;
  };
  const { everyRow, ...labelled } = readLabelled(table, task, schema);
  const train = weigh(table, labelled, true);
  if (train.targets.length < FEWEST_ROWS) {
    const message = `Fitting needs at least ${FEWEST_ROWS} rows with a target, and the table has ${train.targets.length}.`;
    throw new DataError(message, { code: "too_few_rows" });
  }
  const validation =
    tables.validation &&
    inValidation(tables.validation, (given) => {
      // A column that no validation row has is a mistake, and no run of gaps.
      const { table, warnings } = withoutTotals({ ...given, keyed: false }, options.target);
      const rows = weigh(
        table,
        readLabelled(table, task, schema),
        table.columns.some(({ name }) => nameKey(name) === nameKey(weight ?? "")),
      );
      // A class that training lacks would add the same huge loss to every member's.
      const known = task.classes ? keepRows(rows, (row) => rows.targets[row] >= 0) : rows;
      return { ...known, warnings: [...warnings, ...rows.warnings] };
    });

  const all = [
    ofTotals,
    inferred.warnings,
    ofTarget.warnings,
    train.warnings,
    validation?.warnings ?? [],
  ].flat();
  const [timeColumn, groupColumn] = [time, group].map((name) =>
    name === undefined || validation ? undefined : findColumn(table, name, "split"),
  );
  const times = timeColumn && takeRows(readTimes(timeColumn, gaps), train.kept);
  return {
    ...{ task, schema, dropped: inferred.dropped, train, validation, everyRow },
    times,
    ...(time !== undefined && findClocks(train.table, roles.time[0], times)),
    groups: groupColumn && takeRows(readLabels(groupColumn, gaps).codes, train.kept),
    warnings: [...new Map(all.map((warning) => [warning.message, warning])).values()],
  };
}

export function keepRows(all: KeptRows, keeps: (row: number) => boolean): KeptRows {
  const rows = Int32Array.from(all.kept.keys()).filter(keeps);
  return { ...takeLabelled(all, rows), kept: takeRows(all.kept, rows) };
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

/** Says which of the two tables an error or a warning is about. */
function inValidation<Result extends { warnings: Warning[] }>(
  table: Table,
  read: (table: Table) => Result,
): Result {
  const located = ({ message }: { message: string }): string => `In the validation rows: ${message}`;
  try {
    const result = read(table);
    return {
      ...result,
      warnings: result.warnings.map((warning) => ({ ...warning, message: located(warning) })),
    };
  } catch (error) {
    if (error instanceof Error) error.message = located(error);
    throw error;
  }
}
