/** What any way of fitting leaves, and the two ways that train no network. */
import {
  type Estimator,
  type FitContext,
  type Fitted,
  mean,
  type PluginSpec,
  specOf,
  UsageError,
} from "@quantab/core";
import { logLoss, rmse } from "@quantab/evaluation";
import type { Summary } from "@quantab/model";
import { storeEnsemble } from "@quantab/model/internal";
import type { FitOptions } from "./options.js";
import type { Prepared } from "./prepare.js";
import { splitRows } from "./splits.js";

export interface Learnt extends Omit<Fitted, "notes"> {
  readonly estimator?: PluginSpec;
  readonly summary: Omit<Summary, "preset" | "seed" | "rows" | "dropped">;
}

/** For a target that has one value in every row. */
export function fitConstant({ target, train, validation }: Prepared): Learnt {
  const [offset] = train.targets;
  const { targets } = validation ?? train;
  const values = new Float64Array(targets.length).fill(offset);
  const error = rmse(values, targets);
  const message = `The target ${JSON.stringify(target)} is ${offset} in every row, so the model predicts that.`;
  return {
    ...storeEnsemble({ encoders: [], members: [], offset, nonNegative: false }),
    heldOut: { estimate: { values }, targets },
    summary: {
      heldOut: validation ? "the validation rows" : "the training rows",
      heldOutRows: targets.length,
      validationError: error,
      baselineError: error,
      curve: [],
      members: [],
      notes: [],
    },
    warnings: [{ code: "constant_target", message, column: target }],
  };
}

export async function fitEstimator(
  estimator: Estimator,
  prepared: Prepared,
  { weight, time, group }: FitOptions<unknown>,
  context: Omit<FitContext, "classes" | "train" | "validation">,
): Promise<Learnt> {
  if (weight !== undefined) {
    throw new UsageError(`The option "weight" does not apply to "${estimator.name}".`, {
      code: "bad_option",
      option: "weight",
    });
  }
  // Left to itself an estimator holds out random rows, which would leak across times and groups.
  const made =
    prepared.validation || time !== undefined || group !== undefined
      ? splitRows(prepared, 1, context.seed)
      : undefined;
  const { train, validation } = made?.splits[0] ?? { train: prepared.train };
  const classes = prepared.classes?.length ?? 0;
  const { notes, ...fitted } = await estimator.fit({ ...context, classes, train, validation });

  const { estimate, targets, source, seen } = fitted.heldOut;
  const rows = source ?? made?.description ?? "a random part of the table";
  const frequency = (label: number): number => mean(train.targets.map((target) => Number(target === label)));
  const prior =
    classes > 0 ? Array.from({ length: classes }, (_, label) => frequency(label)) : [mean(train.targets)];
  const errorOf = (values: Float64Array): number => (classes > 0 ? logLoss : rmse)(values, targets);
  return {
    ...fitted,
    estimator: specOf(estimator),
    summary: {
      heldOut: seen ? `${rows}; they also chose the model, so new ones may score worse` : rows,
      heldOutRows: targets.length,
      validationError: errorOf(estimate.values),
      baselineError: errorOf(estimate.values.map((_, i) => prior[i % prior.length])),
      curve: [],
      members: [],
      notes,
    },
  };
}
