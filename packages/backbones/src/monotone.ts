/**
 * The only way by which a number with a direction reaches a network's output. Each enters as ramps t between its
 * quantiles, all of which rise with it, and the rest of the network, whose features are h, never sees it:
 *
 *     output += bend(t·A² + h·W + b)·V²
 *
 * The squares are of each entry, and bend(z) is max(z, 0) in half of the units and min(z, 0) in the others. So every
 * output rises with every ramp, whatever the weights, by an amount that depends on all columns.
 */
import { type ForwardContext, type InitialContext, type Parameters, parameter } from "@quantab/core";
import { range, type Tensor } from "@quantab/tensor";
import { fill, fitEdges } from "./embeddings/piecewise.js";
import { linear, uniformParameter } from "./layers.js";

const RAMPS = 16;
const UNITS = 64;

/** None, if no input has a direction. `width` is that of h. */
export function monotoneParameters(width: number, context: InitialContext): Parameters {
  const { inputs, outputs, classes, generator } = context;
  const { rows, numeric, numericCount, directions = [] } = inputs;
  const places = [...directions.keys()].filter((place) => directions[place] !== 0);
  const count = places.length;
  if (count === 0) return {};
  const signed = new Float32Array(rows * count).map((_, i) => {
    const place = places[i % count];
    return directions[place] * numeric[Math.floor(i / count) * numericCount + place];
  });
  const edges = fitEdges({ ...inputs, numeric: signed, numericCount: count }, RAMPS);
  const frozen = (shape: number[], at: (position: number) => number) =>
    parameter({ shape, role: "frozen" }, at);
  const root = (fanIn: number, columns: number) =>
    parameter({ shape: [fanIn, columns], role: "weight" }, () => Math.sqrt(generator.uniform(0, 2 / fanIn)));
  return {
    "monotone.free": frozen([numericCount], (place) => Number(!directions[place])),
    "monotone.picks": frozen([numericCount, count], (i) =>
      places[i % count] === Math.floor(i / count) ? directions[places[i % count]] : 0,
    ),
    "monotone.edges": edges,
    // Of two classes, the second gains what the first loses.
    "monotone.signs": frozen([outputs], (output) => (classes && output === 0 ? -1 : 1)),
    "monotone.in.weight": root(count * (edges.shape[1] - 1), UNITS),
    "monotone.shift.weight": uniformParameter({ shape: [width, UNITS], role: "weight" }, width, generator),
    "monotone.shift.bias": uniformParameter({ shape: [1, UNITS], role: "bias" }, width, generator),
    "monotone.out.weight": root(UNITS, outputs),
  };
}

/** [1, B, O], from the batch and its features, [1, B, width]. */
export function monotoneTerm({ numeric, weights }: ForwardContext, features: Tensor): Tensor {
  const signed = numeric.at(0, 0).matmul(weights["monotone.picks"]); // [B, M]
  const ramps = fill(signed.transpose().expand(1), weights["monotone.edges"]); // [M, T, B]
  const centred = ramps
    .reshape([-1, numeric.length(1)])
    .transpose()
    .sub(0.5);
  const z = linear("monotone.shift", features, weights).add(
    centred.matmul(weights["monotone.in.weight"].square()),
  );
  const bent = range(UNITS)
    .less(UNITS / 2)
    .select(z.relu(), z.minimum(0));
  return bent.matmul(weights["monotone.out.weight"].square()).mul(weights["monotone.signs"]);
}
