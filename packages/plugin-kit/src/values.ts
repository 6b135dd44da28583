/** Literal tensors for the checks to trace over, and their values. */
import type { Generator, Parameters, Weights } from "@quantab/core";
import { type RandomTensors, randomTensors, type Shape, type Tensor, tensor } from "@quantab/tensor";
import { referenceEngine, showShape, sizeOf } from "@quantab/tensor/internal";
import { demand, demandFinite } from "./check.js";

/** Row-major lists. Comparisons ask for float64, and checks for overflow for the float32 of real training. */
export function valuesOf(outputs: readonly Tensor[], precision: "float32" | "float64"): number[][] {
  const program = referenceEngine({ float64: precision === "float64" }).compile({ outputs });
  return program.runSync().map((data) => Array.from(data));
}

export function normalTensor(shape: Shape, generator: Generator): Tensor {
  return tensor(Float64Array.from({ length: sizeOf(shape) }, generator.normal), shape);
}

/** Draws as in a training step. Each call starts the same ones again. */
export function stepRandom(): RandomTensors {
  return randomTensors(tensor(Int32Array.of(0), []));
}

/** The given positions along axis 1, where every contract has its rows. */
export function pickRows(values: Tensor, rows: readonly number[]): Tensor {
  const order = [1, 0, ...[...values.shape.keys()].slice(2)];
  const indices = tensor(Int32Array.from(rows));
  return values.transpose(order).gather(indices).transpose(order);
}

export function weightsOf(parameters: Parameters): Weights {
  return Object.fromEntries(
    Object.entries(parameters).map(([name, { data, shape }]) => [name, tensor(data, shape)]),
  );
}

/** The weights that are not frozen. */
export function trainedOf(parameters: Parameters, weights: Weights): Weights {
  return Object.fromEntries(Object.entries(weights).filter(([name]) => parameters[name].role !== "frozen"));
}

export function demandSound(parameters: Parameters): void {
  for (const [name, { shape, role, data }] of Object.entries(parameters)) {
    const what = `The parameter "${name}"`;
    demand(
      data.length === sizeOf(shape),
      `${what} has ${data.length} values for the shape ${showShape(shape)}.`,
    );
    demand(role !== "hidden" || shape.length >= 2, `${what} is no matrix, so its role cannot be "hidden".`);
    demandFinite(what, data, "Guard whatever it is divided by.");
  }
}
