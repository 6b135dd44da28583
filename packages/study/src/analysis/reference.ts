/** Each validation and test row's noise, from a column or from a model. */
import { DataError, type Dataset, normalProbability, selectRows, type Table, takeRows } from "@quantab/core";
import type { ObservedRows } from "@quantab/evaluation/comparison";
import { findColumn, readNumbers } from "@quantab/preprocessing";
import type { Config } from "../records.js";
import type { AnalysisOptions } from "./options.js";

/** What the analysis asks of a model. */
export interface NoiseModel {
  noiseVariance(table: Table): ArrayLike<number> | undefined;
  quantiles(table: Table, levels: number[]): number[][];
}

/** The rows of one part that have a target. */
interface ObservedPart extends ObservedRows {
  readonly table: Table;
  /** The reference for Var[y | x]. */
  readonly variances: Float64Array;
}

interface Observed {
  /** Where the noise came from, in a few words. */
  readonly reference: string;
  readonly validation: ObservedPart;
  readonly test: ObservedPart;
}

/** The paper fits CatBoost under the same likelihood. The variance is learnt later than the mean, so no network stops early. */
const GAUSSIAN: Config = {
  preset: "fast",
  objective: "nll",
  optimizer: { name: "muon", muonLr: 0.015, lr: 0.002 },
  training: { cooldown: 0.5, patience: 25 },
};

/** The synthetic sets' true noise, and the order that the paper gives the rows of both. */
const SYNTHETIC = { noise: "sigma", order: "heteroskedastic_sigma" };

/** A reference depends on the data and its own configuration alone, so all of a dataset's runs share one. */
const known = new WeakMap<Dataset, Map<string, Observed>>();

/** `fit` must see no validation row, which would leak into the cohorts. */
export async function observe(
  dataset: Dataset,
  uncertainty: AnalysisOptions["uncertainty"],
  fit: (config: Config) => Promise<NoiseModel>,
): Promise<Observed> {
  const key = JSON.stringify(uncertainty ?? null);
  const cached = known.get(dataset)?.get(key);
  if (cached) return cached;

  const both = (
    reference: string,
    noiseOf: (table: Table) => Float64Array,
    orderOf?: typeof noiseOf,
  ): Observed => {
    const [validation, test] = [dataset.validation, dataset.test].map((table): ObservedPart => {
      const targets = readNumbers(findColumn(table, dataset.target, "target"), "target");
      const rows = Int32Array.from(targets.keys()).filter((row) => !Number.isNaN(targets[row]));
      const kept = selectRows(table, rows);
      const variances = noiseOf(kept);
      return {
        table: kept,
        targets: takeRows(targets, rows),
        variances,
        uncertainty: orderOf?.(kept) ?? variances,
      };
    });
    return { reference, validation, test };
  };
  const fromColumn = (name: string) => (table: Table) => variancesIn(table, name, dataset.name);

  let observed: Observed;
  if (typeof uncertainty === "string") observed = both(`the column ${uncertainty}`, fromColumn(uncertainty));
  else if (!uncertainty && dataset.ignore?.includes(SYNTHETIC.order)) {
    observed = both("the true noise", fromColumn(SYNTHETIC.noise), fromColumn(SYNTHETIC.order));
  } else {
    const model = await fit(uncertainty ?? GAUSSIAN);
    observed = both(uncertainty ? "the plan's model" : "a Gaussian model", (table) =>
      variancesBy(model, table),
    );
  }
  known.set(dataset, (known.get(dataset) ?? new Map()).set(key, observed));
  return observed;
}

function variancesIn(table: Table, name: string, dataset: string): Float64Array {
  const deviations = readNumbers(findColumn(table, name, "uncertainty"), "uncertainty");
  const bad = deviations.find((value) => !(value >= 0));
  if (bad === undefined) return deviations.map((value) => value * value);
  throw new DataError(
    `In "${dataset}", the uncertainty column "${name}" holds ${Number.isNaN(bad) ? "a blank" : bad}. ` +
      "Every validation and test row needs a standard deviation of at least 0.",
    { code: "bad_uncertainty", column: name },
  );
}

/**
 * The objective's own estimate or, if it has none, that of a Gaussian with the model's central 68% interval.
 */
function variancesBy(model: NoiseModel, table: Table): Float64Array {
  const levels = [normalProbability(-1), normalProbability(1)];
  return Float64Array.from(
    model.noiseVariance(table) ??
      model.quantiles(table, levels).map(([low, high]) => ((high - low) / 2) ** 2),
  );
}
