/** What the loop would hand an objective, made of literal values. */
import {
  createGenerator,
  type Distribution,
  type LossContext,
  type Objective,
  type Parameters,
  standardScaling,
} from "@quantab/core";
import { full, randomTensors, type Tensor, tensor } from "@quantab/tensor";
import { makeProblem } from "./examples.js";
import { normalTensor, pickRows, stepRandom, weightsOf } from "./values.js";

const FEATURES = 4;

export interface Batch extends LossContext<unknown> {
  readonly parameters: Parameters;
}

/** The objective, prepared on `targets`, at a random head. The members take turns at the first of those rows. */
export function makeBatch(
  objective: Objective,
  { members = 2, rows = 7, targets = makeProblem().train.targets } = {},
): Batch {
  const generator = createGenerator("batch");
  const { offset, scale } = objective.scaling?.(targets) ?? standardScaling(targets);
  const scaled = targets.map((target) => (target - offset) / scale);
  const state = objective.prepare?.(scaled) ?? null;
  const parameters = objective.parameters?.({ state, members, features: FEATURES, generator }) ?? {};
  const chosen = tensor(
    Int32Array.from({ length: members * rows }, (_, i) => i),
    [members, rows],
  );
  const target = tensor(scaled).gather(chosen);
  const labels = objective.encode?.(scaled, state);
  return {
    parameters,
    state,
    target,
    encoded: labels ? tensor(labels.data, labels.shape).gather(chosen) : target,
    output: normalTensor([members, rows, objective.outputs], generator),
    features: normalTensor([members, rows, FEATURES], generator),
    weight: full([members, rows], 1),
    weights: weightsOf(parameters),
    random: stepRandom(),
  };
}

/** The loss, with some of the batch replaced, and always with the same draws. */
export function lossOf(objective: Objective, batch: Batch, changes: Partial<Batch> = {}): Tensor {
  return objective.loss({ ...batch, random: stepRandom(), ...changes });
}

/** What an objective gives at prediction. */
export interface Answers {
  readonly distribution?: Distribution;
  /** The point, the noise and the distribution's parts, by the name of their method. */
  readonly tensors: Readonly<Record<string, Tensor>>;
}

/** The answers for some of the batch's rows, by default all. A row's position stands for its content's key. */
export function answersOf(objective: Objective, batch: Batch, rows?: readonly number[]): Answers {
  const chosen = rows ?? Array.from({ length: batch.target.length(1) }, (_, row) => row);
  const context = {
    output: pickRows(batch.output, chosen),
    features: pickRows(batch.features, chosen),
    weights: batch.weights,
    state: batch.state,
    random: randomTensors(tensor(Int32Array.from(chosen))),
  };
  const tensors: Record<string, Tensor> = { predict: objective.predict(context) };
  if (objective.noiseVariance) tensors.noiseVariance = objective.noiseVariance(context);
  const distribution = objective.distribution?.(context);
  for (const [part, values] of Object.entries(distribution ? partsOf(distribution) : {})) {
    tensors[`distribution's ${part}`] = values;
  }
  return { distribution, tensors };
}

function partsOf(distribution: Distribution): Record<string, Tensor> {
  switch (distribution.kind) {
    case "histogram": {
      const { centres, probabilities } = distribution;
      return { probabilities, centres: centres.broadcast(probabilities.shape) };
    }
    case "mixture": {
      const { shares, means, deviations } = distribution;
      return { shares, means, deviations };
    }
    default:
      return { values: distribution.values };
  }
}
