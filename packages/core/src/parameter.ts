import type { HostTensor, Shape, Tensor } from "@quantab/tensor";

/** All that an optimizer knows of a parameter, so that it needs to know no backbone. */
export interface ParameterTags {
  /** The length of each axis. A matrix is […, inputs, outputs]; leading axes are members. */
  readonly shape: Shape;
  /**
   * - `hidden`: a hidden layer's matrix, which Muon orthogonalises.
   * - `weight`: any other decayed parameter, such as a head or an embedding.
   * - `bias`: trained without decay.
   * - `frozen`: fitted once and never trained, such as bin edges.
   */
  readonly role: "hidden" | "weight" | "bias" | "frozen";
  /** Multiplies the learning rate. Default 1. */
  readonly rateFactor?: number;
  /** A part of the network whose rate has a factor of its own among the optimizer's options. */
  readonly group?: "embedding" | "scale" | "firstLayer";
  /** Whether the rate factor multiplies the weight decay once more, as it does in RealMLP. */
  readonly factorScalesDecay?: boolean;
  /** The ratio in Muon's step factor √max(1, ratio), where it is not outputs / inputs. */
  readonly aspect?: number;
}

/** A parameter with its first values. */
export interface Parameter extends ParameterTags {
  /** Row-major. */
  readonly data: Float32Array;
}

/** Parameters by name. */
export type Parameters = Readonly<Record<string, Parameter>>;

/** The same parameters while tracing. */
export type Weights = Readonly<Record<string, Tensor>>;

/** Values by name, as a model file holds them. */
export type HostTensors = Readonly<Record<string, HostTensor>>;

/** A parameter whose elements are `fill`, or what it returns for each position. */
export function parameter(tags: ParameterTags, fill: number | ((position: number) => number)): Parameter {
  const data = new Float32Array(tags.shape.reduce((size, length) => size * length, 1));
  if (typeof fill === "number") data.fill(fill);
  else for (let i = 0; i < data.length; i++) data[i] = fill(i);
  return { ...tags, data };
}
