/** The preprocessing of the presets: bounded in cost, and made for tables that nobody has prepared. */
import {
  countBelow,
  createGenerator,
  normalQuantile,
  quantileOfSorted,
  standardScaling,
  type Table,
} from "@quantab/core";
import { categoryFeatures } from "./category-features.js";
import { DAY_MS } from "./dates.js";
import { type Feature, featureFunction } from "./features.js";

/** Quantiles are taken from at most this many of a column's values. */
const SAMPLE_SIZE = 20_000;
const MOST_KNOTS = 128;
/** The most noise on a time, whose range is 3. */
const BLUR = 0.6;

type Scaler = (known: Float64Array) => Pick<Feature, "rule" | "table">;

const SCALERS = {
  /** Normal scores of middle ranks, so that the extremes of n values lie near Φ⁻¹(1/2n), not at ±5.2. */
  quantile(known) {
    const sorted = sortedSample(known);
    const count = Math.max(Math.min(Math.floor(sorted.length / 30), MOST_KNOTS), 10);
    // Chebyshev spacing puts more knots in the tails, where Φ⁻¹ bends.
    const levels = Array.from({ length: count }, (_, j) => (1 - Math.cos((Math.PI * j) / (count - 1))) / 2);
    const knots = [...new Set(levels.map((level) => sorted[Math.round(level * (sorted.length - 1))]))];
    const images = knots.map((knot) => {
      const [below, notAbove] = [countBelow(sorted, knot), sorted.lastIndexOf(knot) + 1];
      return normalQuantile((below + notAbove) / (2 * sorted.length));
    });
    return { rule: "curve", table: [...knots, ...images] };
  },
  /** As in RealMLP, half the range stands in for an interquartile range of zero. */
  robust(known) {
    const sorted = sortedSample(known);
    const [least, lower, median, upper, most] = [0, 0.25, 0.5, 0.75, 1].map((p) =>
      quantileOfSorted(sorted, p),
    );
    return { rule: "clip", table: [median, upper - lower || (most - least) / 2 || 1] };
  },
  standard(known) {
    const { offset, scale } = standardScaling(known);
    return { rule: "clip", table: [offset, scale] };
  },
} satisfies Record<string, Scaler>;

/** The features of every column that varies in these rows. */
export function practicalFeatures(
  features: Table,
  targets: Float64Array,
  numeric: keyof typeof SCALERS,
  maxLevels: number,
  classes: number,
  clocks: readonly number[] = [],
): Feature[] {
  return features.columns.flatMap((source, column) => {
    if (source.kind === "text") return categoryFeatures(source, column, targets, maxLevels, classes);
    const known = source.values.some(Number.isNaN)
      ? source.values.filter((value) => !Number.isNaN(value))
      : source.values;
    const rules = source.kind === "date" && !source.direction ? calendarRules(known) : [];
    if (known.length > 0 && known.length < features.rows) rules.push("gap");
    const scaled =
      varies(known, (value) => value) && !(source.kind === "date" && source.cyclesOnly)
        ? [clocks.includes(column) ? blurred(source.values, known) : SCALERS[numeric](known)]
        : [];
    return [...scaled, ...rules.map((rule) => ({ rule, table: [] }))].map((feature) => ({
      ...feature,
      column,
      cardinality: feature.rule === "weekday" ? 7 : 0,
    }));
  });
}

/**
 * A time on a straight line from −1.5 to 1.5, to which training adds noise. Later times go on to 2.5 at most, where the
 * noise has put only the latest rows, so their level carries forward.
 */
function blurred(times: Float64Array, known: Float64Array): Pick<Feature, "rule" | "table" | "inTraining"> {
  const feature = { rule: "curve", table: [...extremes(known), -1.5, 1.5] } as const;
  const [map, generator] = [featureFunction(feature), createGenerator("blur")];
  return { ...feature, inTraining: times.map((time) => map(time) + BLUR * generator.uniform(-1, 1)) };
}

/** The cycles that the times move within, and go round more than once: a shorter stretch is only the trend again. */
export function calendarRules(times: Float64Array): Feature["rule"][] {
  const [first, last] = extremes(times);
  const days = (last - first) / DAY_MS;
  const rules: Feature["rule"][] = [];
  if (days > 365 && varies(times, (time) => new Date(time).getUTCMonth()))
    rules.push("yearSine", "yearCosine");
  // Monthly dates fall on the first or the last of the month, and their weekday is noise.
  const daily = [0, DAY_MS].every((shift) => varies(times, (time) => new Date(time + shift).getUTCDate()));
  if (daily && days > 61) rules.push("dayOfMonth");
  if (daily && days > 7 && varies(times, (time) => new Date(time).getUTCDay())) rules.push("weekday");
  if (days > 1 && varies(times, (time) => new Date(time).getUTCHours())) rules.push("daySine", "dayCosine");
  return rules;
}

function varies(values: Float64Array, part: (value: number) => number): boolean {
  const first = part(values[0]);
  return values.some((value) => part(value) !== first);
}

function extremes(values: Float64Array): [least: number, most: number] {
  let [least, most] = [Infinity, -Infinity];
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least) least = values[row];
    if (values[row] > most) most = values[row];
  }
  return [least, most];
}

/** The values, or a seeded sample of them that includes both extremes. */
function sortedSample(values: Float64Array): Float64Array {
  if (values.length <= SAMPLE_SIZE) return values.slice().sort();
  const generator = createGenerator("sample");
  const stride = values.length / SAMPLE_SIZE;
  const sample = new Float64Array(SAMPLE_SIZE).map(
    (_, i) => values[Math.floor((i + generator.uniform()) * stride)],
  );
  sample.set(extremes(values));
  return sample.sort();
}
