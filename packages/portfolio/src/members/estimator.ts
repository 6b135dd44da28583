/** An estimator plugin, such as a foundation model, as a member. */
import {
  createGenerator,
  type Estimate,
  type Estimator,
  KNOT_LEVELS,
  type Labelled,
  UsageError,
} from "@quantab/core";
import { isTextTensor } from "@quantab/preprocessing/internal";
import { type Precision, withPrecision } from "@quantab/tensor/internal";
import { aimedRows } from "../estimands.js";
import type { Learnt, Member } from "../member.js";

/**
 * A member that is `alone` may judge itself on rows of its own choice. In an ensemble, all must use the same.
 * Its fit has a `precision` only if the user asked for one.
 */
export function estimatorMember(estimator: Estimator, alone: boolean, precision?: Precision): Member {
  const { name, tasks, weighted = false } = estimator;
  return {
    name,
    tasks,
    weighted,
    cost: Infinity,
    async learn({ train, validation }, { task, engine, seed, threads, signal, timeLimitMs, report }) {
      const aimed = (rows: Labelled): Labelled => (weighted ? aimedRows(rows, task.estimand) : rows);
      const context = {
        ...{ task: task.name, classes: task.classes?.length ?? 0 },
        ...{ train: aimed(train), validation: validation && aimed(validation) },
        engine: precision ? withPrecision(engine, precision) : engine,
      };
      const fitted = await estimator.fit({ ...context, seed, threads, signal, timeLimitMs, report });
      let { heldOut } = fitted;
      const same =
        heldOut.targets.length === validation?.targets.length &&
        !heldOut.source &&
        heldOut.targets.every((target, row) => target === validation.targets[row]);
      if (!alone && validation && !same) {
        const estimate = await estimator
          .restore(fitted, { engine })
          .estimateAsync(validation.table, { spread: false });
        heldOut = { estimate, targets: validation.targets };
      }
      const { estimate, targets } = heldOut;
      check(name, estimate, targets.length, context.classes || 1);
      const weights = alone && !same ? undefined : validation?.weights;
      const refit: Learnt["refit"] = async (rows, own) => {
        const settled = estimator.definition.create({ ...estimator.given, ...fitted.settled }) as Estimator;
        const again = await settled.fit({ ...own, ...context, train: aimed(rows), validation: undefined });
        return {
          addTo: (assembly, share) => assembly.addEstimator(settled, again, share),
          // What the first fit settled, its notes still explain.
          notes: fitted.settled ? undefined : again.notes,
          costs: again.costs,
        };
      };
      return [
        {
          heldOut: {
            ...(alone && heldOut),
            targets,
            weights,
            reduced: task.reduce(estimate.values, targets),
          },
          size: Object.entries(fitted.tensors)
            .filter(([name]) => !isTextTensor(name))
            .reduce((total, [, { data }]) => total + data.length, 0),
          parts: alone ? [] : [{ label: name, share: 1, epoch: 0 }],
          ...{ notes: fitted.notes, costs: fitted.costs, warnings: fitted.warnings },
          addTo: (assembly, share) => assembly.addEstimator(estimator, fitted, share),
          refit: fitted.settled || !estimator.needsValidation ? refit : undefined,
        },
      ];
    },
  };
}

/** A preset's own estimator. Like its networks, it has a cost and a seed for each fold, and says nothing of itself. */
export function presetMember(estimator: Estimator, label: string, cost: number): Member {
  const member = estimatorMember(estimator, false);
  return {
    ...{ ...member, cost },
    async learn(fold, context) {
      const seed = createGenerator(context.key).integer(2 ** 31);
      const [learnt] = await member.learn(fold, { ...context, seed, report() {} });
      const { error, steady = error } = context.task;
      context.onEpoch(0, steady(learnt.heldOut.reduced, learnt.heldOut.targets), 1);
      return [{ ...learnt, parts: [{ label, share: 1, epoch: 0 }], notes: [] }];
    },
  };
}

function check(name: string, { values, knots }: Estimate, rows: number, width: number): void {
  const holds = (numbers: Float64Array, count: number): boolean =>
    numbers?.length === count && numbers.every(Number.isFinite);
  if (holds(values, rows * width) && (!knots || holds(knots, rows * KNOT_LEVELS.length))) return;
  const message = `"${name}" must give ${width} finite ${width > 1 ? "values" : "value"} for each row, and ${KNOT_LEVELS.length} knots or none.`;
  throw new UsageError(message, { code: "bad_plugin" });
}
