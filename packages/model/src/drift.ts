/**
 * Whether new rows differ from the training rows. Every question is one about a share of the rows: those with a gap,
 * with a label, or between two values. Each is put to Fisher's exact test, at a level that Bonferroni's rule cuts from
 * 5% for all the columns and questions together.
 */
import { type Column, DataError, type Estimate, type Table, unknownName, type Warning } from "@quantab/core";
import type { Chunk } from "@quantab/core/rows";
import { hasChanged, type ServedTask, type Share } from "@quantab/evaluation/tasks/internal";
import { type ColumnSchema, conform, type Schema } from "@quantab/preprocessing";
import {
  type ColumnCounts,
  type LabelledRows,
  type Profile,
  readLabelled,
  scaleOf,
  spanOf,
  tally,
} from "@quantab/preprocessing/internal";
import type { Contents } from "./file.js";
import { type TargetDrift, targetDriftOf } from "./target-drift.js";

/** The share of some rows, in training and in the new table. Apart from gaps, it is among the rows that have a value. */
export interface DriftShare {
  /** For numbers and lengths: the rows lie above this. */
  readonly above?: number;
  /** And at or below this. */
  readonly upTo?: number;
  /** For a category: the rows have one of these, of which the first has gained most. */
  readonly labels?: readonly string[];
  /** The share in training. For unseen labels, it is what training's rare labels lead one to expect. */
  readonly training: number;
  /** The share in the new rows. */
  readonly now: number;
}

/** A share that has changed, beyond chance and by enough to matter. */
export interface DriftChange extends DriftShare {
  /** Which rows it counts. `range` is those outside the training range, which a clock may leave by its own width. */
  readonly of: "gaps" | "range" | "values" | "labels" | "unseen" | "length" | "words";
}

/** How one column compares. */
export interface ColumnDrift {
  /** The column's name. */
  readonly name: string;
  /** Whether it has any change. */
  readonly drifted: boolean;
  /** The largest change of each kind. */
  readonly changes: DriftChange[];
  /** The share of gaps. */
  readonly gaps: DriftShare;
  /** Its distribution: ranges of values or of lengths, or up to 16 labels. A date or a clock has none. */
  readonly bins: DriftShare[];
}

/** What `drift` finds. The figures of the target are there if some rows have one. */
export interface Drift extends Partial<TargetDrift> {
  /** Whether a column has drifted, or the targets are `biased` or `undercovered`. */
  readonly drifted: boolean;
  /** How many rows were compared. */
  readonly rows: number;
  /** In the schema's order. */
  readonly columns: ColumnDrift[];
  /** About the rows. */
  readonly warnings: Warning[];
}

/** The most that fresh rows of the training distribution raise an alarm. */
const FALSE_ALARMS = 0.05;
/** No column is asked more kinds of question. */
const KINDS = 4;
const MOST_BINS = 16;

/** Some rows, counted in training and now. */
interface Counted extends Omit<DriftShare, "training" | "now"> {
  readonly before: Share;
  readonly after: Share;
}

const sum = (counts: readonly number[]): number => counts.reduce((a, b) => a + b, 0);
const sharesOf = ({ before, after, ...rows }: Counted): DriftShare => ({
  ...rows,
  training: before[0] / before[1] || 0,
  now: after[0] / after[1] || 0,
});
const moved = ({ training, now }: DriftShare): number => Math.abs(now - training);

export async function driftOf(
  table: Chunk,
  contents: Contents & { readonly profile: Profile },
  task: ServedTask,
  estimate: (features: Table) => Promise<Estimate>,
  ignore: readonly string[],
): Promise<Drift> {
  const { schema, profile } = contents;
  const { rows } = table;
  const names = schema.columns.map(({ name }) => name);
  for (const name of ignore) if (!names.includes(name)) throw unknownName("feature", name, names);
  if (rows === 0) throw new DataError("The table has no rows.", { code: "empty_table" });
  const { table: features, warnings } = conform(table, schema);
  const columns = driftOfColumns(features, schema, profile).filter(({ name }) => !ignore.includes(name));
  const drifted = columns.some((column) => column.drifted);

  let labelled: LabelledRows;
  try {
    labelled = readLabelled(table, task, schema);
  } catch (error) {
    if (["unknown_column", "no_targets"].includes((error as DataError).code))
      return { drifted, rows, columns, warnings };
    throw error;
  }
  const found = await targetDriftOf(labelled, contents, task, estimate, levelOf(schema));
  return {
    ...{ drifted: drifted || found.biased || found.undercovered, rows, columns, ...found },
    warnings: found.warnings.map((own) =>
      own.code === "blank_target"
        ? { ...own, message: `${own.message} Their columns are still compared.` }
        : own,
    ),
  };
}

/** The level of one column's tests. The target counts as one more column. */
function levelOf({ columns }: Schema): number {
  return FALSE_ALARMS / (columns.length + 1);
}

export function driftOfColumns(
  features: Table,
  schema: Schema,
  { rows, columns }: { readonly rows: number; readonly columns: readonly ColumnCounts[] },
): ColumnDrift[] {
  return features.columns.map((column, i) =>
    compare(column, schema.columns[i], columns[i], [rows, features.rows], levelOf(schema) / KINDS),
  );
}

function compare(
  column: Column,
  schema: ColumnSchema,
  profile: ColumnCounts,
  [trained, rows]: readonly [number, number],
  level: number,
): ColumnDrift {
  const { cuts = [], counts: old } = profile;
  const { counts, words } = tally(column, schema, cuts);
  const [n, m] = [sum(old), sum(counts)];
  const changes: DriftChange[] = [];
  /** `tries` is how many sets of rows the candidates were picked from. */
  const ask = (of: DriftChange["of"], candidates: Counted[], tries = candidates.length): void => {
    const found = candidates
      .filter(({ before, after }) => hasChanged(before, after, level / tries))
      .map(sharesOf);
    if (found.length > 0 && !changes.some((change) => change.of === of))
      changes.push({ of, ...found.reduce((most, other) => (moved(other) > moved(most) ? other : most)) });
  };
  /**
   * Of each label, and then of all that gained: a set that could have been any. Each of the `unseen` rows may have a
   * label of its own, which could as well have come up in training.
   */
  const askOfLabels = (
    of: DriftChange["of"],
    before: readonly number[],
    after: readonly number[],
    { names, unseen = 0 }: { names?: readonly string[]; unseen?: number } = {},
  ): Counted[] => {
    const counted = (codes: number[]): Counted => ({
      ...(names && { labels: codes.map((code) => names[code]) }),
      before: [sum(codes.map((code) => before[code])), n],
      after: [sum(codes.map((code) => after[code])), m],
    });
    const codes = [...(names ?? before).keys()];
    const each = codes.map((code) => counted([code]));
    ask(of, each, codes.length + unseen);
    const gain = (code: number): number => after[code] / m - before[code] / n;
    const gainers = codes.filter((code) => gain(code) > 0).sort((a, b) => gain(b) - gain(a));
    ask(of, [counted(gainers)], 2 ** codes.length);
    return each;
  };

  const gaps: Counted = { before: [trained - n, trained], after: [rows - m, rows] };
  ask("gaps", [gaps]);
  let bins: DriftShare[] = [];
  if (schema.kind === "category") {
    // Unseen labels are as common as those seen once (Good, 1953), and those seen twice tell the error of that.
    const [once, twice] = [1, 2].map((times) => old.filter((count) => count === times).length);
    const [expected, unseen] = [once + old[old.length - 1], counts[old.length - 1]];
    const most = Math.min(n, expected + Math.ceil(3 * Math.sqrt(twice)));
    if (unseen / m > most / n && hasChanged([most, n], [unseen, m], level))
      changes.push({ of: "unseen", training: expected / n, now: unseen / m });
    bins = askOfLabels("labels", old, counts, { names: schema.levels, unseen })
      .map(sharesOf)
      .sort((a, b) => b.training + b.now - a.training - a.now)
      .slice(0, MOST_BINS);
  } else {
    const scale = schema.kind === "text" ? 1 : scaleOf(schema);
    const run = (from: number, to: number): Counted => ({
      ...(from > 0 && { above: scale * cuts[from - 1] }),
      ...(to <= cuts.length && { upTo: scale * cuts[to - 1] }),
      before: [sum(old.slice(from, to)), n],
      after: [sum(counts.slice(from, to)), m],
    });
    // A run that reaches the top is the rest of one that starts at the bottom.
    const runs = cuts.flatMap((_, last) => cuts.slice(0, last + 1).map((_, from) => run(from, last + 1)));
    ask(schema.kind === "text" ? "length" : "values", runs);
    if (!profile.clock) bins = old.map((_, bin) => sharesOf(run(bin, bin + 1)));
    if (words && profile.words) askOfLabels("words", profile.words, words);
    if (column.kind !== "text" && schema.kind !== "text") {
      // A clock may run on for as long again as training did. One that is no date may run down.
      const lead = profile.clock ? spanOf(schema) : 0;
      const [low, high] = [
        schema.low / scale - (schema.kind === "date" ? 0 : lead),
        schema.high / scale + lead,
      ];
      const outside = column.values.filter((value) => value < low || value > high).length;
      ask("range", [{ before: [0, n], after: [outside, m] }]);
    }
  }
  return { name: schema.name, drifted: changes.length > 0, changes, gaps: sharesOf(gaps), bins };
}
