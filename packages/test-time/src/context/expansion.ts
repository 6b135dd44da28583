/** Experiments that add to the context. The paper found no steady gain from its own; these recipes are ours. */
import {
  createGenerator,
  type Estimate,
  type Generator,
  type Labelled,
  type Table,
  takeRows,
} from "@quantab/core";
import type { Resident } from "@quantab/tensor/internal";
import { EPISODE_VIEWS, episodeRows } from "../adaptation/episodes.js";
import { train } from "../adaptation/loop.js";
import { LEARNED_ROWS } from "../adaptation/step.js";
import { fitNumbers } from "../aggregation/derived-columns.js";
import { createEnsemble } from "../aggregation/ensemble.js";
import { joinValues } from "../aggregation/out-of-fold.js";
import { NATIVE } from "../aggregation/pool.js";
import type { Baseline } from "../baseline.js";
import type { Deployment, MethodResult } from "../deployment.js";
import { type Answerer, type FitHost, type Host, runPhase } from "../host.js";
import type { Recipe } from "../options.js";
import { type Holdout, numberTable } from "../rows.js";
import { clearlyBetter, errorOf, showError } from "../scores.js";

type Extra = NonNullable<Deployment["extra"]>;
type Read = (table: Table) => Float64Array[];

const LEARNED_RATE = 3e-2;
/** A row's neighbour is the nearest of this many random rows. */
const CANDIDATES = 256;
const PHASE = "predicting from the expanded context";

function withExtra(
  host: Host,
  context: Labelled,
  read: Read,
  extra: Extra,
  options: { views: number; keepCaches: boolean },
): Answerer {
  const count = extra.targets.length;
  const columns = read(context.table).map((values, i) =>
    joinValues([values, extra.cells.subarray(i * count, (i + 1) * count)]),
  );
  const expanded = { table: numberTable(columns), targets: joinValues([context.targets, extra.targets]) };
  const { answer, dispose } = createEnsemble(host, expanded, [{ settings: NATIVE, share: 1 }], options);
  return { answer: (table, spread) => answer(numberTable(read(table)), spread), dispose };
}

/** The default model on the context in standardised numbers, with the added rows after its own. */
export function expandedWith(host: Host, context: Labelled, extra: Extra, views: number): Answerer {
  return withExtra(host, context, fitNumbers(host.family, context.table), extra, { views, keepCaches: true });
}

/** Points on the way from a random row to a near one, of the same class if there are classes. */
export function interpolateRows(
  columns: readonly Float64Array[],
  targets: Float64Array,
  classes: number,
  count: number,
  generator: Generator,
): Extra {
  const pairs = Array.from({ length: count }, () => {
    const row = generator.integer(targets.length);
    const distance = (other: number): number =>
      columns.reduce((total, values) => total + (values[row] - values[other]) ** 2, 0);
    const others = Array.from({ length: CANDIDATES }, () => generator.integer(targets.length))
      .filter((other) => other !== row && (classes === 0 || targets[other] === targets[row]))
      .map((other) => [distance(other), other]);
    const [, near] = others.reduce((best, next) => (next[0] < best[0] ? next : best), [Infinity, row]);
    return { row, near, share: generator.uniform() };
  });
  const between = (values: Float64Array): Float64Array =>
    Float64Array.from(pairs, ({ row, near, share }) => values[row] + share * (values[near] - values[row]));
  return { cells: joinValues(columns.map(between)), targets: between(targets) };
}

/** Copies of random rows, whose cells are then trained through the frozen network. Their labels stay. */
async function learnRows(
  host: FitHost,
  split: Holdout,
  read: Read,
  recipe: Recipe,
): Promise<{ extra: Extra; note: string } | undefined> {
  const { engine, classes, signal, runner } = host;
  const { context, held } = split;
  const columns = read(context.table);
  const rows = createGenerator(host.seed)
    .fork("learned")
    .permutation(context.table.rows)
    .subarray(0, recipe.expandRows);
  const [cells, targets] = [
    joinValues(columns.map((values) => takeRows(values, rows))),
    takeRows(context.targets, rows),
  ];
  const answer = (data: ArrayLike<number>) =>
    withExtra(
      host,
      context,
      read,
      { cells: Float64Array.from(data), targets },
      { views: EPISODE_VIEWS, keepCaches: false },
    ).answer(held.table, true);
  const before = await runPhase(host, PHASE, answer(cells));
  if (!before) return undefined;

  const bar = errorOf(classes, before.values, held.targets);
  const learned: Resident = engine.upload({
    shape: [columns.length, rows.length],
    data: Float32Array.from(cells),
  });
  try {
    const { best } = await train(
      host,
      { context: { ...context, table: numberTable(columns) }, held },
      {
        variables: new Map([[LEARNED_ROWS, learned]]),
        learnedTargets: targets,
        rate: recipe.adaptRate || LEARNED_RATE,
        episodeRows: episodeRows(host, context, "none"),
        bar,
        check: async () => runner.finishAsync(answer((await engine.download(learned)).data), signal),
      },
    );
    return {
      extra: { cells: Float64Array.from(best?.tensors[LEARNED_ROWS].data ?? cells), targets },
      note: `With ${EPISODE_VIEWS} views, the learned rows gave ${showError(bar)} before training and ${showError(best?.error ?? bar)} after.`,
    };
  } finally {
    engine.release(learned);
  }
}

export async function tryExpansion(
  host: FitHost,
  whole: Labelled,
  recipe: Recipe,
  baseline: Baseline,
): Promise<MethodResult> {
  const { classes } = host;
  const { context, held } = baseline.split;
  const plain = await baseline.grow(recipe.views);
  const options = { views: recipe.views, keepCaches: false };
  // Added rows must mean the same beside the final context, so the scaling is that of all rows. It reads no labels.
  const read = fitNumbers(host.family, whole.table);
  const notes: string[] = [];
  let changes: Partial<Deployment> = {};
  if (recipe.expand === "features")
    changes = { members: [{ settings: { ...NATIVE, pairs: true, svd: 2 }, share: 1 }] };
  else if (recipe.expand === "rows") {
    const generator = createGenerator(host.seed).fork("rows");
    changes = {
      extra: interpolateRows(read(context.table), context.targets, classes, recipe.expandRows, generator),
    };
  } else {
    const learned = await learnRows(host, baseline.split, read, recipe);
    changes = { extra: learned?.extra };
    if (learned) notes.push(learned.note);
  }
  const { members, extra } = changes;
  const answerer = members
    ? createEnsemble(host, context, members, options)
    : extra && withExtra(host, context, read, extra, options);
  const estimate: Estimate | undefined =
    answerer && (await runPhase(host, PHASE, answerer.answer(held.table, true)));
  if (!estimate) return { notes: ["The expansion was not complete, so it is not used."] };

  const [expanded, alone] = [estimate, plain].map(({ values }) =>
    showError(errorOf(classes, values, held.targets)),
  );
  notes.push(`Held-out error: ${expanded} with the expanded context, and ${alone} without.`);
  if (recipe.guard && !clearlyBetter(classes, estimate.values, plain.values, held.targets)) {
    return { notes: [...notes, "The expansion shows no clear gain, so it is not used."] };
  }
  const seen = recipe.guard || recipe.expand === "learned";
  return { adopted: { changes, heldOut: { estimate, targets: held.targets, seen } }, notes };
}
