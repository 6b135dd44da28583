import { type HasDefinition, isQuantabError, type Objective, type ObjectiveMethods } from "@quantab/core";
import { concat, type Tensor, tensor } from "@quantab/tensor";
import { sizeOf } from "@quantab/tensor/internal";
import {
  type Check,
  type Claims,
  checksOf,
  demand,
  demandClose,
  demandFinite,
  demandShape,
} from "./check.js";
import { builderOf, declarationClaims } from "./declaration.js";
import { fitClaims, withPartners } from "./fitting.js";
import { answersOf, type Batch, classifies, demandAllFinite, lossOf, makeBatch } from "./objective-batch.js";
import { classClaims } from "./objective-classes.js";
import { demandTrueGradients } from "./slopes.js";
import { demandSound, pickRows, trainedOf, valuesOf } from "./values.js";

/**
 * The checks of an objective, for its task. A factory is checked with its defaults.
 *
 * @example for (const check of objectiveChecks(logCosh)) test(check.name, check.run);
 */
export function objectiveChecks<State>(objective: HasDefinition<ObjectiveMethods<State>>): Check[] {
  const build = builderOf(objective, "objective") as () => Objective;
  if (buildsClassifier(build)) return checksOf({ ...declarationClaims, ...claims, ...classClaims }, build);
  return [
    ...checksOf({ ...declarationClaims, ...claims, ...regressionClaims }, build),
    ...checksOf(fitClaims, () => withPartners({ objective: build() })),
  ];
}

/** An objective that cannot be built fails its checks, and not their listing. */
function buildsClassifier(build: () => Objective): boolean {
  try {
    return classifies(build());
  } catch {
    return false;
  }
}

const claims: Claims<Objective> = {
  "names a known task, if any"({ task }) {
    const message = `The task is ${JSON.stringify(task)}. It must be "regression" or "classification", or absent.`;
    demand([undefined, "regression", "classification"].includes(task), message);
  },

  "prepares a state that survives JSON"(objective) {
    const { state } = makeBatch(objective);
    const message =
      "The state changes on its way through JSON. Use plain arrays, objects and finite numbers.";
    demand(isJson(state), message);
  },

  "starts its own parameters soundly"(objective) {
    const { parameters, output } = makeBatch(objective);
    demandSound(parameters);
    const shape = [output.length(0), output.length(2)];
    const updates = objective.initialise?.({ shape, data: new Float32Array(sizeOf(shape)) }) ?? {};
    for (const [name, data] of Object.entries(updates)) {
      demand(name in parameters, `initialise gives "${name}", which parameters does not declare.`);
      demandSound({ [name]: { ...parameters[name], data } });
    }
  },

  "has the gradients that finite differences give"(objective) {
    const batch = makeBatch(objective);
    const { output, features, parameters, weights } = batch;
    const own = trainedOf(parameters, weights);
    demandTrueGradients((head) => lossOf(objective, batch, head).mean(), { output, features });
    demandTrueGradients(
      (moved) => lossOf(objective, batch, { weights: { ...weights, ...moved } }).mean(),
      own,
    );
  },

  "scores each member alone"(objective) {
    const batch = makeBatch(objective);
    const disturb = (values: Tensor): Tensor =>
      concat([values.slice(0, 0, 1), values.slice(0, 1).mul(-2)], 0);
    const [before, after] = [
      batch,
      { ...batch, output: disturb(batch.output), features: disturb(batch.features) },
    ].map((given) => {
      const results = [lossOf(objective, given), ...Object.values(answersOf(objective, given).tensors)];
      return valuesOf(
        results.map((result) => result.at(0, 0)),
        "float64",
      ).flat();
    });
    demandFinite("The first member's result", before, "Guard each logarithm, root and division.");
    demandClose(before, after, "One member's results depend on another's. Do not reduce over axis 0.");
  },

  "predicts a row alone as it does among others"(objective) {
    const batch = makeBatch(objective);
    const all = answersOf(objective, batch).tensors;
    for (const rows of [[3], [5, 0, 2]]) {
      for (const [name, some] of Object.entries(answersOf(objective, batch, rows).tensors)) {
        const [among, alone] = valuesOf([pickRows(all[name], rows), some], "float64");
        demandClose(
          among,
          alone,
          `The result of ${name} depends on the other rows. Do not reduce over axis 1.`,
        );
      }
    }
  },

  "counts each row's weight once"(objective) {
    const batch = makeBatch(objective);
    const weight = tensor([2, 0.5, 1, 0.25, 1.75, 1, 0.5]).broadcast(batch.target.shape);
    const losses = [lossOf(objective, batch), lossOf(objective, batch, { weight })];
    const [even, uneven] = valuesOf(losses, "float64");
    if (losses[0].shape.length > 1) {
      demandClose(even, uneven, "A loss for each row must leave `weight` alone, since the loop applies it.");
    } else {
      demand(even[0] !== uneven[0], "A loss for the whole batch must apply `weight`, since the loop cannot.");
    }
  },

  "stays finite on a batch of one row"(objective) {
    demandAllFinite(objective, makeBatch(objective, { rows: 1 }));
  },
};

const regressionClaims: Claims<Objective> = {
  "keeps the axes of members and rows"(objective) {
    for (const members of [1, 3]) {
      const batch = makeBatch(objective, { members });
      const { shape } = batch.target;
      demandShape("The loss", lossOf(objective, batch), shape, [members]);
      const { distribution, tensors } = answersOf(objective, batch);
      const parts = Object.entries(tensors).filter(([name]) => name.startsWith("distribution"));
      const width =
        distribution?.kind === "quantiles" ? distribution.levels.length : parts[0]?.[1].length(-1);
      for (const [name, values] of Object.entries(tensors)) {
        demandShape(
          `The result of ${name}`,
          values,
          name.startsWith("distribution") ? [...shape, width] : shape,
        );
      }
    }
  },

  "gives a proper distribution, if any"(objective) {
    const { distribution, tensors } = answersOf(objective, makeBatch(objective));
    const least = (values: Tensor): number => valuesOf([values.min()], "float64")[0][0];
    const demandShares = (what: string, shares: Tensor): void => {
      const sumsToOne = least(shares.sum(-1).sub(1).abs().neg()) > -1e-6;
      demand(least(shares) >= 0 && sumsToOne, `The ${what} must be at least 0, and sum to 1.`);
    };
    if (tensors.noiseVariance) demand(least(tensors.noiseVariance) >= 0, "The noise variance is negative.");
    if (distribution?.kind === "quantiles") {
      const bounded = [0, ...distribution.levels, 1];
      demand(
        bounded.slice(1).every((level, i) => level > bounded[i]),
        "The levels must rise, between 0 and 1.",
      );
    } else if (distribution?.kind === "histogram") {
      const { centres, probabilities } = distribution;
      demandShares("probabilities", probabilities);
      demand(least(centres.slice(-1, 1).sub(centres.slice(-1, 0, -1))) >= 0, "The centres must rise.");
    } else if (distribution?.kind === "mixture") {
      demandShares("shares", distribution.shares);
      demand(least(distribution.deviations) > 0, "The deviations must be above 0.");
    }
  },

  "stays finite on a constant or almost constant target, or refuses it"(objective) {
    const constant = new Float64Array(1000).fill(1234.5);
    for (const targets of [
      constant,
      constant.with(1, 5000),
      constant.map((value, i) => value + 1e-9 * i).with(1, 0),
    ]) {
      let batch: Batch;
      try {
        batch = makeBatch(objective, { targets });
      } catch (error) {
        if (isQuantabError(error) && error.blame === "input") continue;
        throw error;
      }
      demandAllFinite(objective, batch);
    }
  },
};

function isJson(value: unknown): boolean {
  if (value === null || typeof value === "string" || typeof value === "boolean") return true;
  if (typeof value !== "object") return Number.isFinite(value);
  return (Array.isArray(value) || value.constructor === Object) && Object.values(value).every(isJson);
}
