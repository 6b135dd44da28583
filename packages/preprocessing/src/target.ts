/** Reads a target, in training and later. */
import { type Column, DataError, type Labelled, listNames, type Warning } from "@quantab/core";
import { parseNumber } from "@quantab/core/rows";
import { conformLabels, readFirstLabels } from "./categories.js";
import { withGaps } from "./gaps.js";
import { asText, rowsWhere, warn } from "./levels.js";
import { checkFinite, conformNumbers, faultOfRole, findStyle, readRole } from "./numbers.js";
import type { NumberSchema, Reading, Schema } from "./schema.js";

/** How a numeric target is written in training, with a warning if predictions will come in another unit. */
export function describeTarget(
  column: Column,
  gaps: readonly string[],
): { target?: NumberSchema; warnings: Warning[] } {
  const { name } = column;
  const { values, style } = readRole(withGaps(column, gaps), "target");
  let [low, high] = [Infinity, -Infinity];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (low > high) return { warnings: [] };
  const example = style.clock === "hours" ? "3:05 or 3:05:00 is 11100" : "3:05 is 185";
  const unit = style.clock
    ? `holds durations. Predictions and errors come in seconds: ${example}`
    : style.unit === "%" && "is written in percent. Predictions and errors come as fractions: 12% is 0.12";
  const warnings = unit ? [warn("target_unit", name, `The target ${JSON.stringify(name)} ${unit}.`)] : [];
  return { target: { name, kind: "number", ...style, low, high }, warnings };
}

/** Each row's target, of which NaN is a blank, with what the user should know. */
export interface Targets {
  readonly values: Float64Array;
  readonly warnings: Warning[];
}

/** What the cleaning of rows needs to know of the task. */
export interface TargetRules {
  /** The column's name, as the training table spells it. */
  readonly target: string;
  /** The labels, if it holds classes. */
  readonly classes?: readonly string[];
  readTargets(column: Column, reading: Reading, schema: Schema): Targets;
  /** The values, among `targets`, that cannot be real. */
  findWild(train: Labelled, targets: Float64Array): Set<number>;
  /** Given a sample of targets: how unlike those at two positions are. */
  distanceAmong(targets: Float64Array): (a: number, b: number) => number;
}

export function readNumericTargets(column: Column, reading: Reading, schema: Schema): Targets {
  const { name } = column;
  if (!schema.target)
    return { values: readRole(withGaps(column, reading.gaps), "target").values, warnings: [] };
  // Unlike a feature, a target may come in a unit of its own, if it keeps to it.
  const own = column.kind === "text" ? findStyle(column, column.levels.map(parseNumber)).unit : undefined;
  const wanted = { ...schema.target, unit: own ?? schema.target.unit };
  const values = conformNumbers(column, wanted, reading, faultOfRole("target"));
  return { values: checkFinite(values, name, "target", reading.firstRow), warnings: [] };
}

/** Positions in `classes`, where −1 is a class that is not there. */
export function readClassTargets(column: Column, reading: Reading, classes: readonly string[]): Targets {
  const { name } = column;
  const { codes, unseen } = reading.gaps
    ? conformLabels(column, { name, kind: "category", levels: classes }, reading)
    : firstClasses(column, classes);
  const values = Float64Array.from(codes, (code) => (code < 0 ? NaN : code === classes.length ? -1 : code));
  if (unseen.length === 0) return { values, warnings: [] };
  const found = `The target ${JSON.stringify(name)} holds ${listNames(unseen, 4)}, and the model's classes are ${listNames(classes)}.`;
  if (!values.some((value) => value >= 0))
    throw new DataError(`${found} No row can be scored.`, { code: "unknown_class", column: name });
  const rows = rowsWhere(values, (value) => value < 0, reading.firstRow);
  return {
    values,
    warnings: [
      warn(
        "unknown_class",
        name,
        `${found} That is in ${rows.phrase}, which cannot be predicted right.`,
        rows,
      ),
    ],
  };
}

/** Classes as a schema of the first reading matches them. */
function firstClasses(column: Column, classes: readonly string[]): { codes: Int32Array; unseen: string[] } {
  const { codes, levels } = readFirstLabels(asText(column));
  const known = new Map(classes.map((label, position) => [label.toLowerCase(), position]));
  const positions = levels.map((label) => known.get(label.toLowerCase()) ?? classes.length);
  return {
    codes: codes.map((code) => positions[code] ?? -1),
    unseen: levels.filter((_, level) => positions[level] === classes.length),
  };
}
