/** One training step as a single graph: gather, forward, loss, backward, clipping, update and averaging. */
import { type Inputs, type LossContext, type Optimizer, type ParameterTags, UsageError } from "@quantab/core";
import { type Network, traceBackbone, traceWeights } from "@quantab/core/internal";
import { full, gradients, oneHot, randomTensors, type Shape, type Tensor, tensor } from "@quantab/tensor";
import { type Computation, input, sameShape, showShape, variable } from "@quantab/tensor/internal";
import type { TrainingOptions } from "./options.js";

/** All that a step's graph depends on, but for its batch size. */
export interface StepPlan {
  readonly network: Network;
  readonly optimizer: Optimizer;
  readonly options: TrainingOptions;
  readonly parameters: Readonly<Record<string, ParameterTags>>;
  readonly inputs: Inputs;
  /** The shapes of the variables that hold the training rows: `encoded` and `weight` may be absent. */
  readonly data: Readonly<Record<string, { readonly shape: Shape; readonly dtype: "float32" | "int32" }>>;
  /** 1, or the number of members when each has batches of its own. */
  readonly lanes: number;
  /** The input "rates" holds the dropout factor, the averaging rate, and then these, the optimizer's. */
  readonly rateNames: readonly string[];
}

export const slotName = (slot: string, parameter: string): string => `slot/${slot}/${parameter}`;
export const averageName = (parameter: string): string => `average/${parameter}`;

/** The forward pass over the rows that the input "rows" names. */
export function traceBatch(
  { network, parameters, inputs, data, lanes }: StepPlan,
  batch: number,
  dropoutFactor: Tensor,
): { context: LossContext<unknown>; weights: Record<string, Tensor> } {
  const rows = input("rows", [lanes, batch], "int32");
  const read = (name: string): Tensor => variable(name, data[name].shape, data[name].dtype).gather(rows);
  const members = network.backbone.members ?? 1;
  const perMember = (name: string): Tensor =>
    read(name).broadcast([members, batch, ...data[name].shape.slice(1)]);

  const random = randomTensors(input("key", [], "int32"));
  const traced = traceWeights(parameters);
  const forward = traceBackbone(network, {
    numeric: read("numeric"),
    categorical: read("categorical"),
    cardinalities: inputs.cardinalities,
    weights: traced.backbone,
    training: { random, dropoutFactor },
  });
  const context = {
    ...forward,
    weights: traced.objective,
    state: network.state,
    random,
    target: perMember("target"),
    // Made a batch at a time, since a table of rows by classes would outweigh the inputs.
    encoded: network.prior
      ? oneHot(perMember("target"), network.prior.length)
      : perMember("encoded" in data ? "encoded" : "target"),
    weight: "weight" in data ? perMember("weight") : full([members, batch], 1),
  };
  const named = Object.entries(traced).flatMap(([owner, weights]) =>
    Object.entries(weights).map(([name, weight]) => [`${owner}/${name}`, weight]),
  );
  return { context, weights: Object.fromEntries(named) };
}

export function traceStep(plan: StepPlan, batch: number): Computation {
  const { network, optimizer, options, parameters, rateNames } = plan;
  const scalars = input("rates", [2 + rateNames.length]);
  const rates = Object.fromEntries(rateNames.map((name, i) => [name, scalars.at(0, 2 + i)]));
  const { context, weights } = traceBatch(plan, batch, scalars.at(0, 0));

  const trained = Object.keys(parameters).filter((name) => parameters[name].role !== "frozen");
  const loss = meanLoss(network, context, "weight" in plan.data);
  const raw = gradients(
    loss,
    trained.map((name) => weights[name]),
  );
  const clipped = options.clipNorm > 0 ? clip(raw, options.clipNorm) : raw;

  const updates: Record<string, Tensor> = {};
  trained.forEach((name, i) => {
    const tags = parameters[name];
    const slots = optimizer.slots(tags).map((slot) => [slot, variable(slotName(slot, name), tags.shape)]);
    const context = {
      tags,
      value: weights[name],
      gradient: clipped[i],
      slots: Object.fromEntries(slots),
      rates,
    };
    const next = optimizer.update(context);
    updates[name] = next.value;
    for (const [slot, value] of Object.entries(next.slots)) updates[slotName(slot, name)] = value;
    if (options.averageSteps > 0) {
      const average = variable(averageName(name), tags.shape);
      updates[averageName(name)] = average.add(next.value.sub(average).mul(scalars.at(0, 1)));
    }
  });
  return { updates };
}

function meanLoss({ objective }: Network, context: LossContext<unknown>, weighted: boolean): Tensor {
  const loss = objective.loss(context);
  const { shape } = context.target;
  if (!loss?.shape) {
    const message = `The loss of "${objective.name}" is ${loss}, not a tensor. Use methods such as x.mul(y), not x * y.`;
    throw new UsageError(message, { code: "bad_plugin" });
  }
  if (sameShape(loss.shape, shape)) return (weighted ? loss.mul(context.weight) : loss).mean();
  if (sameShape(loss.shape, [shape[0]])) return loss.mean();
  throw new UsageError(
    `The loss of "${objective.name}" has shape ${showShape(loss.shape)}. It must be ${showShape(shape)}, ` +
      `one value for each member and row, or [${shape[0]}], one for each member.`,
    { code: "bad_plugin" },
  );
}

/** Scales all gradients together, so that their joint norm is at most `limit`. */
export function clip(raw: readonly Tensor[], limit: number): Tensor[] {
  const squares = raw.map((gradient) => gradient.square().sum()).reduce((total, part) => total.add(part));
  const factor = tensor(limit).div(squares.sqrt().add(1e-6)).minimum(1);
  return raw.map((gradient) => gradient.mul(factor));
}
