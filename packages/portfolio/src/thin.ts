/**
 * Drops the models that hardly move the blend. A light member needs few of its folds, and a network's last epoch
 * says much the same as its best, so most of a model's weights can go for a known, small rise in its error.
 */
import { createGenerator, type Estimate, KNOT_LEVELS, selectRows, type Table } from "@quantab/core";
import { concatenate } from "@quantab/core/internal";
import { type Allowance, blendEstimates, thinned } from "@quantab/ensembles/internal";
import { createAssembly, openEnsemble } from "@quantab/model/internal";
import type { FitEnvironment, FoldRows } from "./member.js";
import type { Found } from "./search.js";
import type { Selection } from "./select.js";

const PROBES = 512;
/** Models agree on the rows that they learnt from. With this share of cells from other rows, they differ as on new ones. */
const SWAPPED = 0.1;
/** What any model costs to open and to call, in weights; and what an estimator's number costs, as a row visits few. */
const COSTS = { model: 20_000, estimator: 0.25 };
/** What a move of the quantiles counts for, beside one of the prediction; and what losing all that have any does. */
const KNOTS = { weight: 0.25, loss: 0.004 };

export interface Thinned {
  readonly selection: Selection;
  /** The share of each model that is served, by offer and then by fold. */
  readonly portions: number[][];
  /** Where folds differ in their shares: the estimates for the same rows if they did not, and as it is. */
  readonly estimates?: readonly [even: Estimate, uneven: Estimate];
}

/**
 * Where the models of all folds are served, the model `isBagged`. Otherwise the first fold's stand for those that are.
 * `train` has all the rows, and `validation` the first fold's.
 */
export async function thin(
  { offers, selection }: Pick<Found, "offers" | "selection">,
  { train, validation = train }: FoldRows,
  { isBagged, allowances = [] }: { isBagged: boolean; allowances?: readonly Allowance[] },
  { task, schema, engine, embedder, seed, signal }: FitEnvironment,
): Promise<Thinned> {
  const served = offers.map((offer) => (isBagged ? offer.folds : offer.folds.slice(0, 1)));
  const evenly = (shares: readonly number[]): number[][] =>
    served.map((own, i) => own.map(() => shares[i] / own.length));
  const whole = { selection, portions: evenly(selection.shares) };
  const selected = <Item>(lists: readonly (readonly Item[])[]): Item[] =>
    lists.flatMap((own, i) => (selection.shares[i] > 0 ? own : []));
  const [models, error] = [selected(served), selection.steadyError];
  if (allowances.length === 0 || !(error > 0) || models.length < 2) return whole;

  const assembled = models.map(({ addTo }) => {
    const assembly = createAssembly();
    addTo(assembly, 1);
    return assembly.finish(false);
  });
  const costs = assembled.map(
    ({ ensemble }, i) => COSTS.model + models[i].size * (ensemble.parts?.[0].estimator ? COSTS.estimator : 1),
  );
  const cost = costs.reduce((total, own) => total + own);
  if (allowances.every((own) => cost <= own.cost)) return whole;

  // One fold's models have rows that none learnt from, which with a time are also the latest.
  const isSingle = served[0].length === 1;
  const probes = probesOf((isSingle ? validation : train).table, seed);
  const estimates: Estimate[] = [];
  for (const { ensemble, plugins } of assembled) {
    if (signal?.aborted) return whole;
    const predictor = openEnsemble(ensemble, schema, { plugins, engine, embedder });
    estimates.push(await predictor.estimateAsync(probes, { spread: true }).finally(predictor.dispose));
  }
  const before = selected(whole.portions);
  const distances = distancesOf(
    estimates,
    before,
    (value) => task.tolerance(error, value) * Math.sqrt(PROBES),
  );
  const after = thinned(distances, before, costs, allowances);
  // By position, since one model may stand in two offers.
  let next = 0;
  const portions = served.map((own, i) => own.map(() => (selection.shares[i] > 0 ? after[next++] : 0)));
  const shares = portions.map((own) => own.reduce((total, share) => total + share));
  const blended = (own: readonly number[][]): Estimate => blendEstimates(estimates, selected(own), false);
  return {
    selection: selection.under(shares),
    portions,
    estimates: isSingle ? undefined : [blended(evenly(shares)), blended(portions)],
  };
}

function probesOf({ rows, columns }: Table, seed: number): Table {
  const generator = createGenerator(seed).fork("probes");
  const order = generator.permutation(rows);
  const mixed = columns.map((column) => {
    const sources = Array.from({ length: PROBES }, (_, i) =>
      generator.uniform() < SWAPPED ? generator.integer(rows) : order[i % rows],
    );
    return selectRows({ rows, columns: [column] }, sources).columns[0];
  });
  return { rows: PROBES, columns: mixed };
}

/** Each estimate less their blend, in units whose square is a share of the error. */
function distancesOf(
  estimates: readonly Estimate[],
  shares: readonly number[],
  unitOf: (value: number) => number,
): Float64Array[] {
  const whole = blendEstimates(estimates, shares, false);
  const units = whole.values.map(unitOf);
  const count = KNOT_LEVELS.length;
  const offsetsOf = ({ values, knots = new Float64Array() }: Estimate): Float64Array =>
    knots.map((knot, i) => (knot - values[Math.floor(i / count)]) / units[Math.floor(i / count)]);
  const offsets = offsetsOf(whole);
  // Knots are averaged among the models that have any.
  const knotted = shares.reduce((total, share, i) => total + (estimates[i].knots ? share : 0), 0);
  const scale = Math.sqrt(KNOTS.weight / count) / knotted;
  return estimates.map((own) =>
    concatenate([
      own.values.map((value, i) => (value - whole.values[i]) / units[i]),
      own.knots ? offsetsOf(own).map((offset, i) => scale * (offset - offsets[i])) : offsets.map(() => 0),
      knotted > 0 ? [Math.sqrt(KNOTS.loss) * (Number(!!own.knots) / knotted - 1)] : [],
    ]),
  );
}
