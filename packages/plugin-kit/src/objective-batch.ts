/** What the loop would hand an objective, made of literal values. */
import {
  createGenerator,
  type Distribution,
  type LossContext,
  type Objective,
  type Parameters,
  standardScaling,
} from "@quantab/core";
import { concat, full, gradients, oneHot, randomTensors, type Tensor, tensor } from "@quantab/tensor";
import { sizeOf } from "@quantab/tensor/internal";
import { demandFinite } from "./check.js";
import { makeProblem } from "./examples.js";
import { normalTensor, pickRows, stepRandom, valuesOf, weightsOf } from "./values.js";

const FEATURES = 4;

export interface Batch extends LossContext<unknown> {
  readonly parameters: Parameters;
}

export const classifies = (objective: Objective): boolean => objective.task === "classification";

/** Positions of the classes, each as often as the others. */
const classTargets = (classes: number): Float64Array =>
  Float64Array.from({ length: 30 * classes }, (_, row) => row % classes);

/**
 * The objective, prepared on `targets`, at a random head. The members take turns at the first of those rows. Only
 * an objective that classifies heeds `classes`.
 */
export function makeBatch(
  objective: Objective,
  {
    members = 2,
    rows = 7,
    classes = 4,
    targets = classifies(objective) ? classTargets(classes) : makeProblem().train.targets,
  } = {},
): Batch {
  const generator = createGenerator("batch");
  const { offset, scale } = classifies(objective)
    ? { offset: 0, scale: 1 }
    : (objective.scaling?.(targets) ?? standardScaling(targets));
  const scaled = targets.map((target) => (target - offset) / scale);
  const state = objective.prepare?.(scaled) ?? null;
  const parameters = objective.parameters?.({ state, members, features: FEATURES, generator }) ?? {};
  const chosen = tensor(
    Int32Array.from({ length: members * rows }, (_, i) => i),
    [members, rows],
  );
  const target = tensor(scaled).gather(chosen);
  const labels = objective.encode?.(scaled, state);
  const encoded = labels ? tensor(labels.data, labels.shape).gather(chosen) : target;
  return {
    parameters,
    state,
    target,
    encoded: classifies(objective) ? oneHot(target.toInt(), classes) : encoded,
    output: normalTensor(
      [members, rows, objective.outputs * (classifies(objective) ? classes : 1)],
      generator,
    ),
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

/** The loss, its gradient and the answers, in float32. */
export function demandAllFinite(
  objective: Objective,
  batch: Batch,
  advice = "Guard each division by a spread, a range or rows − 1.",
): void {
  const loss = lossOf(objective, batch).mean();
  const slopes = gradients(loss, [batch.output, batch.features, ...Object.values(batch.weights)]);
  const gradient = concat(
    slopes.map((slope) => slope.reshape([sizeOf(slope.shape)])),
    0,
  );
  const results = { loss, "the loss's gradient": gradient, ...answersOf(objective, batch).tensors };
  const values = valuesOf(Object.values(results), "float32");
  for (const [i, name] of Object.keys(results).entries()) {
    demandFinite(`The result of ${name}`, values[i], advice);
  }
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
