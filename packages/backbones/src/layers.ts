/** Linear layers. A layer called NAME owns the parameters `NAME.weight` […, in, out] and `NAME.bias`. */
import {
  type ForwardContext,
  type Generator,
  type InitialContext,
  type Parameter,
  type Parameters,
  type ParameterTags,
  parameter,
  type Weights,
} from "@quantab/core";
import { dropout, full, type Shape, type Tensor } from "@quantab/tensor";
import type { Activation } from "./activations.js";

/** Draws from U(±1/√fanIn), as PyTorch does for a linear layer. */
export function uniformParameter(tags: ParameterTags, fanIn: number, generator: Generator): Parameter {
  const bound = 1 / Math.sqrt(fanIn);
  return parameter(tags, () => generator.uniform(-bound, bound));
}

/** A stack of equally wide layers under a head. */
export interface Stack {
  readonly layers: number;
  readonly width: number;
  /** The first layer's input columns. */
  readonly columns: number;
  /** What the first layer's initial bound and Muon's step factor take the columns to be. */
  readonly fanIn?: number;
  /** [K] where each member has a head of its own. */
  readonly heads?: Shape;
}

/** The layers `layer0`, `layer1`, … and `head`. */
export function stackParameters(stack: Stack, { outputs, generator }: InitialContext): Parameters {
  const { layers, width, columns, fanIn = columns, heads = [] } = stack;
  const parameters: Record<string, Parameter> = {};
  const addLayer = (name: string, weight: ParameterTags, inputs: number): void => {
    const bias: ParameterTags = { shape: weight.shape.with(-2, 1), role: "bias" };
    parameters[`${name}.weight`] = uniformParameter(weight, inputs, generator);
    parameters[`${name}.bias`] = uniformParameter(bias, inputs, generator);
  };
  // A table of constants arrives with no column, and its first matrix keeps one row that nothing reads.
  const [rows, inputs] = [Math.max(1, columns), Math.max(1, fanIn)];
  addLayer("layer0", { shape: [rows, width], role: "hidden", aspect: width / inputs }, inputs);
  for (let i = 1; i < layers; i++) addLayer(`layer${i}`, { shape: [width, width], role: "hidden" }, width);
  if (outputs > 0) addLayer("head", { shape: [...heads, width, outputs], role: "weight" }, width);
  return parameters;
}

/** x·W + b */
export function linear(name: string, x: Tensor, weights: Weights): Tensor {
  return x.matmul(weights[`${name}.weight`]).add(weights[`${name}.bias`]);
}

/** Dropout at the scheduled rate in training, and nothing at prediction. */
export function drop(x: Tensor, rate: number, { training }: ForwardContext): Tensor {
  return training && rate > 0 ? dropout(x, training.dropoutFactor.mul(rate), training.random) : x;
}

/** [K, B, O], which is empty when the objective asked for no head. */
export function head(features: Tensor, weights: Weights): Tensor {
  return weights["head.weight"] ? linear("head", features, weights) : full(features.shape.with(-1, 0), 0);
}

/** Runs a stack. `products` are the terms of x·W in the first layer, each [K, B, width]. */
export function runStack(
  products: readonly Tensor[],
  network: { members: number; layers: number; dropout: number; activation: Activation },
  context: ForwardContext,
): { features: Tensor; output: Tensor } {
  const { weights, numeric } = context;
  const activate = (z: Tensor): Tensor => drop(network.activation(z), network.dropout, context);
  const first = products.reduce((total, product) => product.add(total), weights["layer0.bias"]);
  let features = activate(first.broadcast([network.members, numeric.length(1), first.length(-1)]));
  for (let i = 1; i < network.layers; i++) features = activate(linear(`layer${i}`, features, weights));
  return { features, output: head(features, weights) };
}
