/**
 * Shapley values of the user's own columns, for any model (Štrumbelj and Kononenko, 2014). A set of columns S is worth
 *
 *     v(S) = mean_b f(x_S, b_rest)
 *
 * for the row x and the profile's background rows b. So each background row poses a game of its own, among the columns
 * in which it differs from x. A small game is enumerated. A large one is walked, a column at a time, in a random order
 * and in its reverse, which is exact unless three columns interact (Mitchell et al., 2022).
 */
import { type Column, createGenerator, type Estimate, mean, type Table, unknownName } from "@quantab/core";
import type { Answers } from "@quantab/evaluation/tasks/internal";
import type { Profile } from "@quantab/preprocessing/internal";

/** What moved one row's prediction. `base` and all the `c_COLUMN` sum to it. */
export interface Contributions {
  /** The model's mean answer over its background rows. */
  readonly base: number;
  /** What a column adds to that. */
  readonly [column: `c_${string}`]: number;
}

/** What contributions explain. */
export interface ContributionOptions<Label extends string = string> {
  /** For classes: the probability of this one in every row. By default, that of each row's predicted class. */
  readonly label?: Label;
}

/** Work that yields tables and is given their refined estimates, so that one body serves with and without blocking. */
export type Probing<Result> = Generator<Table, Result, Estimate>;

/** A background row, with some of the explained row's cells. */
interface Mixture {
  readonly background: number;
  takes(column: number): boolean;
}

/** The column earns `weight` times the difference between the answers for two mixtures. */
type Step = readonly [column: number, from: number, to: number, weight: number];

/** Games are enumerated if all of them, at that size, would take no more predictions than this. */
const MOST_ENUMERATED = 1024;
/** Mixtures are predicted in tables of at most `most` rows, filled up to whole batches since single rows are slow. */
const TABLE = { most: 1024, batch: 64 };

/** `found` is the refined estimate for `features`, which the contributions sum to. */
export function* contributionsOf(
  features: Table,
  found: Estimate,
  { profile, classes = [], answers }: { profile: Profile; classes?: readonly string[]; answers: Answers },
  { label }: ContributionOptions,
): Probing<Contributions[]> {
  if (label !== undefined && !classes.includes(label)) throw unknownName("class", label, classes);
  // A refined estimate has a value for each row and class, or each row's prediction.
  const width = classes.length || 1;
  const all: Contributions[] = [];
  for (const [row, point] of answers.points(found).entries()) {
    const output = classes.length && (label === undefined ? point : classes.indexOf(label));
    const read = ({ values }: Estimate, at: number): number => values[at * width + output];
    all.push(yield* explainRow(features, row, profile, read(found, row), read));
  }
  return all;
}

function* explainRow(
  features: Table,
  row: number,
  profile: Profile,
  total: number,
  read: (estimate: Estimate, row: number) => number,
): Probing<Contributions> {
  const cells = features.columns.map(
    (column) => (column.kind === "text" ? column.codes : column.values)[row],
  );
  const backgrounds = profile.columns.map(({ background }) => background.map((cell) => cell ?? NaN));
  const rows = backgrounds[0]?.length ?? 1;
  const { mixtures, steps } = plan(
    rows,
    cells.length,
    (column, background) =>
      !Object.is(cells[column], backgrounds[column][background]) ||
      textOf(features.columns[column], row) !== undefined,
  );
  while (mixtures.length % TABLE.batch) mixtures.push(mixtures[0]);

  const worth: number[] = [];
  for (let start = 0; start < mixtures.length; start += TABLE.most) {
    const some = mixtures.slice(start, start + TABLE.most);
    const columns = features.columns.map((source, column): Column => {
      const mixed = <Cell>(own: Cell, theirs: readonly Cell[]): Cell[] =>
        some.map(({ background, takes }) => (takes(column) ? own : theirs[background]));
      const values = mixed(cells[column], backgrounds[column]);
      if (source.kind !== "text") return { ...source, values: Float64Array.from(values) };
      const codes = Int32Array.from(values);
      if (!source.texts) return { ...source, codes };
      // The last level stands for unseen labels, and has no words.
      const { levels } = source;
      const labels = backgrounds[column].map((code) => (code < levels.length - 1 ? levels[code] : undefined));
      const texts = mixed(textOf(source, row), labels);
      const distinct = [...new Set(texts)].filter((text) => text !== undefined);
      const positions = Int32Array.from(texts, (text) => distinct.indexOf(text as string));
      return { ...source, codes, texts: { distinct, positions } };
    });
    const estimate = yield { rows: some.length, columns };
    worth.push(...some.map((_, at) => read(estimate, at)));
  }

  const base = mean(worth.slice(0, rows));
  const shares = cells.map(() => 0);
  for (const [column, from, to, weight] of steps)
    shares[column] += (weight * (worth[to] - worth[from])) / rows;
  // Engines round differently, and the sum must be the prediction that the caller got. The largest share bears that.
  const sizes = shares.map(Math.abs);
  shares[sizes.indexOf(Math.max(...sizes))] += shares.reduce((rest, share) => rest - share, total - base);
  return {
    base,
    ...Object.fromEntries(features.columns.map(({ name }, column) => [`c_${name}`, shares[column]])),
  };
}

function textOf(column: Column, row: number): string | undefined {
  return column.kind === "text" ? column.texts?.distinct[column.texts.positions[row]] : undefined;
}

/**
 * The first mixtures are the background's `rows`, and the next is the explained row itself. The orders depend on the
 * background row alone, so no row's answer depends on another row.
 */
function plan(
  rows: number,
  columns: number,
  differs: (column: number, background: number) => boolean,
): { mixtures: Mixture[]; steps: Step[] } {
  const mixtures = Array.from(
    { length: rows + 1 },
    (_, i): Mixture => ({ background: i, takes: () => i === rows }),
  );
  const steps: Step[] = [];
  for (let background = 0; background < rows; background++) {
    const players = createGenerator(background)
      .permutation(columns)
      .filter((column) => differs(column, background));
    const count = players.length;
    /** The position of the mixture that takes `size` of the players. */
    const add = (size: number, takes: Mixture["takes"]): number =>
      size === 0 ? background : size === count ? rows : mixtures.push({ background, takes }) - 1;

    if (rows * 2 ** count <= MOST_ENUMERATED) {
      const sets = Array.from({ length: 2 ** count }, (_, bits) => players.filter((_, i) => (bits >> i) & 1));
      const places = sets.map((set) => add(set.length, (column) => set.includes(column)));
      for (const [bits, set] of sets.entries()) {
        // |S|! (m − |S| − 1)! / m!
        const weight = set.reduce((product, _, i) => (product * (i + 1)) / (count - 1 - i), 1 / count);
        for (const [i, column] of players.entries())
          if (!set.includes(column)) steps.push([column, places[bits], places[bits | (1 << i)], weight]);
      }
      continue;
    }
    for (const order of [players, players.toReversed()]) {
      const ranks = new Int32Array(columns);
      let from = background;
      for (const [rank, column] of order.entries()) {
        ranks[column] = rank;
        const to = add(rank + 1, (other) => ranks[other] <= rank);
        steps.push([column, from, to, 0.5]);
        from = to;
      }
    }
  }
  return { mixtures, steps };
}
