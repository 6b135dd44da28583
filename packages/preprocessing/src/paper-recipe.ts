/** The preprocessing of the paper's experiments, which follows Gorishniy et al. (2025). */
import { createGenerator, type Generator, quantileOfSorted, type Table } from "@quantab/core";
import { type Feature, featureFunction } from "./features.js";
import { countSlots, type TextColumn } from "./levels.js";

const FLOAT32_MAX = 3.4e38;

/** Numbers and times are normalised by quantiles, and categories are coded. Binary columns come last. */
export function paperFeatures(features: Table, binaryAsCategory: boolean): Feature[] {
  const count = Math.max(Math.min(Math.floor(features.rows / 30), 1000), 10);
  // The noise has the same seed in every run.
  const noise = createGenerator(0);
  const fitted = features.columns.flatMap((source, column): Feature[] => {
    if (source.kind === "text") return [ordinalCodes(source, column)];
    const { values } = source;
    const known = values.filter((value) => !Number.isNaN(value));
    const other = known.find((value) => value !== known[0]);
    if (binaryAsCategory && other !== undefined && values.every((v) => v === known[0] || v === other)) {
      const table = [Math.min(known[0], other), Math.max(known[0], other)];
      return [{ rule: "binary", column, table, cardinality: 2 }];
    }
    if (known.length === 0) return [];
    const table = noisyLandmarks(known, count, noise);
    const apply = featureFunction({ rule: "landmarks", table });
    const first = apply(values[0]);
    return values.some((value) => apply(value) !== first)
      ? [{ rule: "landmarks", column, table, cardinality: 0 }]
      : [];
  });
  return fitted.sort((a, b) => Number(a.rule === "binary") - Number(b.rule === "binary"));
}

/**
 * Quantiles of the values plus N(0, 10⁻¹⁰) noise, in float32. The noise spreads a block of ties, so that the clean
 * value lands near the block's middle rank and not at ±5.2.
 */
function noisyLandmarks(values: Float64Array, count: number, noise: Generator): Float64Array {
  const noisy = new Float32Array(values.length);
  values.forEach((value, row) => {
    noisy[row] = Math.fround(Math.min(Math.max(value, -FLOAT32_MAX), FLOAT32_MAX)) + 1e-5 * noise.normal();
  });
  noisy.sort();
  return Float64Array.from({ length: count }, (_, j) => quantileOfSorted(noisy, j / (count - 1)));
}

/** The K levels of these rows get the codes 0 to K − 1 in order, a gap being the first level. Others get K. */
function ordinalCodes(source: TextColumn, column: number): Feature {
  const counts = countSlots(source);
  const cardinality = counts.filter((count) => count > 0).length;
  let next = 0;
  return {
    rule: "lookup",
    column,
    cardinality,
    table: counts.map((count) => (count > 0 ? next++ : cardinality)),
  };
}
