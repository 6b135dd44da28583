/** From a recipe and training rows to a network, its first weights and the data that its steps read. */
import {
  type Backbone,
  type Generator,
  type Inputs,
  mean,
  type Objective,
  type Optimizer,
  type Parameters,
  standardScaling,
  UsageError,
} from "@quantab/core";
import { type Network, toScaled, traceForward } from "@quantab/core/internal";
import { frequencies } from "@quantab/evaluation/tasks/internal";
import type { HostTensor } from "@quantab/tensor";
import { type Engine, evaluateOn } from "@quantab/tensor/internal";
import type { TrainingOptions } from "./options.js";

/** What to train, and how. */
export interface Recipe {
  /** The network. */
  readonly backbone: Backbone;
  /** Its loss. */
  readonly objective: Objective;
  /** Its update rule. */
  readonly optimizer: Optimizer;
  /** The loop's own options. */
  readonly training: TrainingOptions;
  /** Learns ln(y + logShift) in place of y. Every target must be above −logShift. */
  readonly logShift?: number;
  /** @internal What the point prediction is, if not the target's mean. */
  readonly readout?: Network["readout"];
}

/** Preprocessed rows with their targets. */
export interface Examples {
  /** The features. */
  readonly inputs: Inputs;
  /** In the target's own units, or class positions. */
  readonly targets: Float64Array;
  /** How many classes there are. Absent or 0 in regression. */
  readonly classes?: number;
  /** How much each row counts. By default, all the same. */
  readonly weights?: Float64Array;
}

export function prepareNetwork(
  { backbone, objective, logShift, readout }: Recipe,
  { inputs, targets, weights, classes = 0 }: Examples,
  seed: number,
): { network: Network; data: Record<string, HostTensor> } {
  const task = classes > 0 ? "classification" : "regression";
  if ((objective.task ?? "regression") !== task)
    throw new UsageError(`The objective "${objective.name}" cannot do ${task}.`, {
      code: "bad_option",
      option: "objective",
    });
  const prior = classes > 0 ? Array.from(frequencies({ targets, weights }, classes), Math.log) : undefined;
  const learnt = logShift === undefined ? targets : targets.map((target) => Math.log(target + logShift));
  const scaling = prior ? { offset: 0, scale: 1 } : (objective.scaling?.(learnt) ?? standardScaling(learnt));
  const scaled = targets.map((target) => toScaled({ scaling, logShift }, target));
  const state = objective.prepare?.(scaled) ?? null;
  // An exponential turns a small overshoot into a huge one, so a logarithm's predictions are always held.
  const held = (!prior && backbone.protocol?.clampPredictions) || logShift !== undefined;
  const extreme = (pick: (a: number, b: number) => number): number => scaled.reduce((a, b) => pick(a, b));
  const range = held ? ([extreme(Math.min), extreme(Math.max)] as const) : undefined;

  const { rows } = inputs;
  const data: Record<string, HostTensor> = {
    numeric: { shape: [rows, inputs.numericCount], data: inputs.numeric },
    categorical: { shape: [rows, inputs.cardinalities.length], data: inputs.categorical },
    target: { shape: [rows], data: Float32Array.from(scaled) },
  };
  if (objective.encode) data.encoded = objective.encode(scaled, state);
  if (weights) {
    const unit = mean(weights);
    data.weight = { shape: [rows], data: Float32Array.from(weights, (weight) => weight / unit) };
  }
  return { network: { backbone, objective, state, logShift, readout, scaling, prior, range, seed }, data };
}

/** The backbone's and the objective's parameters, named "backbone/…" and "objective/…". */
export async function initialParameters(
  network: Network,
  inputs: Inputs,
  generator: Generator,
  engine: Engine,
): Promise<Parameters> {
  const { backbone, objective, state } = network;
  const body = prefixed(
    "backbone",
    await backbone.parameters({
      inputs,
      outputs: objective.outputs * (network.prior?.length ?? 1),
      classes: network.prior?.length,
      generator: generator.fork("backbone"),
      evaluate: (tensors) => evaluateOn(engine, tensors),
    }),
  );
  if (!objective.parameters) return body;
  // Tracing computes nothing, so this learns the width of the features for free.
  const bare = {
    ...network,
    logShift: undefined,
    readout: undefined,
    objective: { ...objective, predict: featureSum },
  };
  const { features } = traceForward(bare, body, inputs, 1).context;
  const context = { state, members: features.length(0), features: features.length(-1) };
  const own = objective.parameters({ ...context, generator: generator.fork("objective") });
  return { ...body, ...prefixed("objective", own) };
}

const featureSum: Objective["predict"] = ({ features }) => features.sum(-1);

function prefixed(owner: string, parameters: Parameters): Parameters {
  return Object.fromEntries(Object.entries(parameters).map(([name, value]) => [`${owner}/${name}`, value]));
}
