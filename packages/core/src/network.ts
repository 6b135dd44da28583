/** A backbone joined to an objective: what `training` fits and `model` serves. */
import { type HostTensor, logSumExp, randomTensors, type Tensor } from "@quantab/tensor";
import { input, mix, variable } from "@quantab/tensor/internal";
import type { Backbone, ForwardContext } from "./backbone.js";
import type { Stored } from "./estimator.js";
import type { Inputs } from "./inputs.js";
import type { Objective, PredictContext, Scaling } from "./objective.js";
import type { HostTensors, Weights } from "./parameter.js";

/** Everything about a fitted network but its weights. */
export interface Network {
  readonly backbone: Backbone;
  readonly objective: Objective;
  /** What the objective's `prepare` returned. */
  readonly state: unknown;
  /** If present, the network learns ln(y + logShift), and `scaling` applies to that. */
  readonly logShift?: number;
  /** If present, the point is this of what it learns: the median, if it has quantiles, or the objective's own point. */
  readonly readout?: "median" | "mean";
  readonly scaling: Scaling;
  /** For classes: the logarithm of each one's frequency in training. */
  readonly prior?: readonly number[];
  /** If present, each member's prediction is held within it. In scaled units. */
  readonly range?: readonly [number, number];
  /** Keys the draws at prediction, together with a row's content. */
  readonly seed: number;
}

/** One set of weights in an ensemble. Snapshots of one run share a `network`. */
export interface WeightedNetwork {
  readonly network: Network;
  /** Named "backbone/…" and "objective/…". */
  readonly weights: HostTensors;
  /** Which of the ensemble's encoders feeds it. */
  readonly encoder: number;
  /** Its weight in the mean. */
  readonly share: number;
  readonly correction?: Correction;
}

/** Takes a point prediction, in the target's units, to offset + factor · prediction. Quantiles stay as they are. */
export interface Correction {
  readonly factor: number;
  readonly offset: number;
}

export function corrected(value: number, correction?: Correction): number {
  return correction ? correction.offset + correction.factor * value : value;
}

/** Predicts `offset` plus the members' predictions, each times its share. */
export interface Networks {
  readonly encoders: readonly Stored[];
  readonly members: readonly WeightedNetwork[];
  /** The training mean times the share that the members leave. */
  readonly offset: number;
  /** Whether predictions stop at zero. */
  readonly nonNegative: boolean;
}

export function toScaled(
  { scaling, logShift }: Pick<Network, "scaling" | "logShift">,
  target: number,
): number {
  return ((logShift === undefined ? target : Math.log(target + logShift)) - scaling.offset) / scaling.scale;
}

export function fromScaled({ scaling, logShift }: Network, scaled: number): number {
  const value = scaling.offset + scaling.scale * scaled;
  return logShift === undefined ? value : Math.exp(value) - logShift;
}

/** A variable for each weight, sorted by owner and named as the owner knows it. */
export function traceWeights(weights: Readonly<Record<string, Pick<HostTensor, "shape">>>): {
  backbone: Weights;
  objective: Weights;
} {
  const of = (prefix: string): Weights =>
    Object.fromEntries(
      Object.entries(weights)
        .filter(([name]) => name.startsWith(prefix))
        .map(([name, { shape }]) => [name.slice(prefix.length), variable(name, shape)]),
    );
  return { backbone: of("backbone/"), objective: of("objective/") };
}

/** The backbone's forward pass. A head with one output for each class starts from their frequencies. */
export function traceBackbone(
  { backbone, objective, prior }: Network,
  context: ForwardContext,
): ReturnType<Backbone["forward"]> {
  const { features, output } = backbone.forward(context);
  return { features, output: prior && objective.outputs === 1 ? output.add([...prior]) : output };
}

/**
 * Traces `batch` rows at a time, read from the inputs that {@link feedRows} gives. `point` is [B], scaled, or for
 * classes their probabilities, [B, C].
 */
export function traceForward(
  network: Network,
  weights: Readonly<Record<string, Pick<HostTensor, "shape">>>,
  { numericCount, cardinalities }: Pick<Inputs, "numericCount" | "cardinalities">,
  batch: number,
): { point: Tensor; context: PredictContext<unknown> } {
  const traced = traceWeights(weights);
  const context = {
    ...traceBackbone(network, {
      numeric: input("numeric", [1, batch, numericCount]),
      categorical: input("categorical", [1, batch, cardinalities.length], "int32"),
      cardinalities,
      weights: traced.backbone,
    }),
    weights: traced.objective,
    state: network.state,
    random: randomTensors(input("keys", [batch], "int32")),
  };
  const points = tracePoints(network, context);
  return { point: (network.range ? points.clamp(...network.range) : points).mean(0), context };
}

/** Each member's point, in scaled units. */
function tracePoints(
  { objective, scaling, logShift, readout }: Network,
  context: PredictContext<unknown>,
): Tensor {
  const readsQuantiles = readout ? readout === "median" : logShift !== undefined;
  const distribution = readsQuantiles ? objective.distribution?.(context) : undefined;
  if (distribution?.kind !== "quantiles") return objective.predict(context);
  const { levels, values } = distribution;
  if (readout) {
    // The middle tenth or so of the levels is steadier than the middle one.
    const reach = Math.min(...levels.map((level) => Math.abs(level - 0.5))) + 0.04;
    const [first, end] = [0.5 - reach, 0.5 + reach].map(
      (bound) => levels.filter((level) => level < bound).length,
    );
    return values.slice(-1, first, end).mean(-1);
  }
  // ln E[eᶻ] from the quantiles of z. The exponential of E[z] would fall short of the mean.
  const edge = (i: number): number =>
    i === 0 ? 0 : i === levels.length ? 1 : (levels[i - 1] + levels[i]) / 2;
  const logMasses = levels.map((_, i) => Math.log(edge(i + 1) - edge(i)));
  return logSumExp(values.mul(scaling.scale).add(logMasses)).div(scaling.scale);
}

/** The inputs of a forward program for `count` rows from `start`. Rows past the end are zeros. */
export function feedRows(
  { numeric, numericCount, categorical, cardinalities }: Inputs,
  seed: number,
  start: number,
  count: number,
): Record<string, Float32Array | Int32Array> {
  const width = cardinalities.length;
  const fed = {
    numeric: new Float32Array(count * numericCount),
    categorical: new Int32Array(count * width),
    keys: new Int32Array(count),
  };
  fed.numeric.set(numeric.subarray(start * numericCount, (start + count) * numericCount));
  fed.categorical.set(categorical.subarray(start * width, (start + count) * width));
  const bits = new Int32Array(fed.numeric.buffer);
  for (let row = 0; row < count; row++) {
    let key = mix(seed);
    for (let i = 0; i < numericCount; i++) key = mix(key + bits[row * numericCount + i] + 1);
    for (let i = 0; i < width; i++) key = mix(key + fed.categorical[row * width + i] + 1);
    fed.keys[row] = key;
  }
  return fed;
}
