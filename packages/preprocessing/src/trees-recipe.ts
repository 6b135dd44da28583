/** The inputs of trees, which need no scaling and learn where gaps go. Alone among recipes, it keeps a gap as NaN. */
import type { Table } from "@quantab/core";
import { categoryFeatures } from "./category-features.js";
import { DAY_MS } from "./dates.js";
import { type Feature, featureFunction } from "./features.js";
import { calendarRules } from "./practical-recipe.js";

/** A column's typical size is taken from about this many rows. */
const SAMPLE_SIZE = 256;
/** This share of the rows, the latest, count as one time. */
const LATEST_SHARE = 0.05;

/** What trees take for a network's calendar features: one threshold cuts a cycle's phase, where a sine needs its cosine. */
const CALENDAR: Partial<Record<Feature["rule"], Omit<Feature, "column">>> = {
  yearSine: { rule: "phase", table: [365.2425 * DAY_MS], cardinality: 0 },
  yearCosine: { rule: "yearCosine", table: [], cardinality: 0 },
  dayOfMonth: { rule: "dayOfMonth", table: [], cardinality: 0 },
  weekday: { rule: "weekday", table: [], cardinality: 7 },
  daySine: { rule: "phase", table: [DAY_MS], cardinality: 0 },
};

/** The features of every column that varies in these rows. */
export function treeFeatures(
  features: Table,
  targets: Float64Array,
  maxLevels: number,
  classes: number,
): Feature[] {
  return features.columns.flatMap((source, column): Feature[] => {
    if (source.kind === "text") return categoryFeatures(source, column, targets, maxLevels, classes);
    const { values } = source;
    const parts =
      source.kind === "date" && !source.direction
        ? calendarRules(values.filter((time) => !Number.isNaN(time)))
        : [];
    const whole = raw(values).flatMap((own) =>
      source.kind !== "date" ? own : source.cyclesOnly ? [] : withLatestMerged(own, values),
    );
    return [...whole, ...parts.flatMap((rule) => CALENDAR[rule] ?? [])].map((own) => ({
      ...own,
      column,
    }));
  });
}

/** All later rows fall in a date's last bin. Were that a few days, their weather or their holiday would carry forward. */
function withLatestMerged(feature: Omit<Feature, "column">, times: Float64Array): Omit<Feature, "column"> {
  const known = times.filter((time) => !Number.isNaN(time)).sort();
  const [latest, map] = [known[Math.floor((1 - LATEST_SHARE) * known.length)], featureFunction(feature)];
  return { ...feature, inTraining: times.map((time) => map(Math.min(time, latest))) };
}

/**
 * Inputs are float32. So that times and other values far from zero stay apart in it, they are taken from the point of
 * their range that is nearest to zero; and so that they fit, in units of their typical distance from there.
 */
function raw(values: Float64Array): Omit<Feature, "column">[] {
  let [least, most, hasGaps] = [Infinity, -Infinity, false];
  for (let row = 0; row < values.length; row++) {
    if (values[row] < least) least = values[row];
    if (values[row] > most) most = values[row];
    if (Number.isNaN(values[row])) hasGaps = true;
  }
  if (least > most || (least === most && !hasGaps)) return [];
  const origin = Math.min(Math.max(0, least), most);
  const stride = Math.ceil(values.length / SAMPLE_SIZE);
  const distances = new Float64Array(Math.ceil(values.length / stride))
    .map((_, i) => Math.abs(values[i * stride] - origin))
    .filter((distance) => distance > 0)
    .sort();
  return [
    { rule: "raw", table: [origin, distances[distances.length >> 1] ?? (most - least || 1)], cardinality: 0 },
  ];
}
