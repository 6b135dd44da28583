/** Rising maps of one standardised column, fitted to the context. Each passes NaN through. */
import { countBelow, normalProbability, normalQuantile, quantileOfSorted } from "@quantab/core";
import { fitYeoJohnson, type Scaler } from "@quantab/foundation/internal";

/** A kernel density rests on at most this many quantiles, and so does an inverse. */
const MOST_POINTS = 256;

function quantilesOf(sorted: Float64Array, count: number): Float64Array {
  return new Float64Array(count).map((_, i) => quantileOfSorted(sorted, i / Math.max(count - 1, 1)));
}

/** The broken line through the points, flat beyond its ends. Where `from` repeats, the middle of their `to`. */
function interpolate(from: Float64Array, to: Float64Array): Scaler {
  const falling = from.map((value) => -value).reverse();
  return (value) => {
    if (Number.isNaN(value)) return value;
    const [first, end] = [countBelow(from, value), from.length - countBelow(falling, -value)];
    if (first < end) return (to[first] + to[end - 1]) / 2;
    if (first === 0 || first === from.length) return to[Math.max(first - 1, 0)];
    const share = (value - from[first - 1]) / (from[first] - from[first - 1]);
    return to[first - 1] + share * (to[first] - to[first - 1]);
  };
}

/** To the rank within [0, 1], with a knot for every `spacing` rows. */
function ranks(sorted: Float64Array, spacing: number): Scaler {
  const knots = quantilesOf(sorted, Math.max(2, Math.floor(sorted.length / spacing)));
  return interpolate(
    knots,
    knots.map((_, i) => i / (knots.length - 1)),
  );
}

/** The distribution function of a Gaussian kernel density (McCarter, 2023), stretched over [0, 1]. */
function smoothRanks(sorted: Float64Array, bandwidth: number): Scaler {
  const points = quantilesOf(sorted, Math.min(sorted.length, MOST_POINTS / 4));
  const masses = points.map((at) =>
    points.reduce((total, point) => total + normalProbability((at - point) / bandwidth), 0),
  );
  const span = masses[masses.length - 1] - masses[0] || 1;
  return interpolate(
    points,
    masses.map((mass) => (mass - masses[0]) / span),
  );
}

function toNormal(rank: Scaler, rows: number): Scaler {
  const edge = 0.5 / rows;
  return (value) => normalQuantile(edge + (1 - 2 * edge) * rank(value));
}

/** By the median and the interquartile range, then z / √(1 + (z/3)²). */
function squashing(sorted: Float64Array): Scaler {
  const [least, low, median, high, most] = quantilesOf(sorted, 5);
  const scale = high - low || (most - least) / 2 || 1;
  return (value) => {
    const z = (value - median) / scale;
    return z / Math.hypot(1, z / 3);
  };
}

const MAPS: Readonly<Record<string, (sorted: Float64Array) => Scaler>> = {
  none: () => (value) => value,
  power: fitYeoJohnson,
  squashing,
  uniform: (sorted) => ranks(sorted, 5),
  "uniform-coarse": (sorted) => ranks(sorted, 10),
  "normal-coarse": (sorted) => toNormal(ranks(sorted, 10), sorted.length),
  "kdi-uniform": (sorted) => smoothRanks(sorted, 1),
  "kdi-0.3": (sorted) => toNormal(smoothRanks(sorted, 0.3), sorted.length),
  "kdi-1": (sorted) => toNormal(smoothRanks(sorted, 1), sorted.length),
  "kdi-3": (sorted) => toNormal(smoothRanks(sorted, 3), sorted.length),
};

export function fitMap(name: string, standardised: Float64Array): Scaler {
  const sorted = standardised.filter((value) => !Number.isNaN(value)).sort();
  return MAPS[sorted.length > 1 ? name : "none"](sorted);
}

/** Undoes `map` within the range of the values, and stays within it. */
export function invert(map: Scaler, values: Float64Array): Scaler {
  const points = quantilesOf(values.toSorted(), Math.min(values.length, MOST_POINTS));
  return interpolate(points.map(map), points);
}
