/** From inputs to the bytes that trees are grown on. */
import { createGenerator, type Inputs } from "@quantab/core";
import { createPacer } from "./pacer.js";

/** A category's split is one 32-bit mask, so higher codes count as this one. */
export const LAST_CODE = 31;
/** Edges are taken from at most this many rows. */
const SAMPLE_SIZE = 32_768;
const BLOCK_ROWS = 256;

export interface Binned {
  /** [rows, columns]: the numbers and then the categories, of all parts end to end. */
  readonly cells: Uint8Array;
  readonly bins: number[];
  /** For each number. Its bin b, from 1 up, holds what is above edge b − 2 and not above edge b − 1. */
  readonly edges: Float32Array[];
}

/** Bins all parts by the edges of the first. */
export async function binInputs(parts: readonly Inputs[], mostBins: number): Promise<Binned> {
  const [{ rows, numericCount, numeric, cardinalities }] = parts;
  const pause = createPacer();
  const generator = createGenerator("bins");
  const size = Math.min(rows, SAMPLE_SIZE);
  const sampled = new Int32Array(size).map((_, i) =>
    size < rows ? ((i + generator.uniform()) * rows) / size : i,
  );
  const sample = new Float32Array(size);
  const edges: Float32Array[] = [];
  // Padded, so that a search takes eight steps and no branch.
  const padded = new Float32Array(numericCount * 256).fill(Infinity);
  for (let column = 0; column < numericCount; column++) {
    let known = 0;
    for (let i = 0; i < size; i++) {
      sample[known] = numeric[sampled[i] * numericCount + column];
      if (!Number.isNaN(sample[known])) known++;
    }
    edges.push(edgesOf(sample.subarray(0, known).sort(), mostBins));
    padded.set(edges[column], column * 256);
    await pause();
  }

  const width = numericCount + cardinalities.length;
  const cells = new Uint8Array(parts.reduce((total, part) => total + part.rows * width, 0));
  let filled = 0;
  for (const part of parts) {
    for (let start = 0; start < part.rows; start += BLOCK_ROWS) {
      binRows(part, start, Math.min(start + BLOCK_ROWS, part.rows), padded, cells.subarray(filled));
      await pause();
    }
    filled += part.rows * width;
  }
  const bins = [
    ...edges.map(({ length }) => length + 2),
    ...cardinalities.map((n) => Math.min(n, LAST_CODE) + 1),
  ];
  return { cells, bins, edges };
}

function binRows(inputs: Inputs, start: number, end: number, edges: Float32Array, cells: Uint8Array): void {
  const { numeric, numericCount, categorical } = inputs;
  const categories = inputs.cardinalities.length;
  const width = numericCount + categories;
  for (let column = 0; column < numericCount; column++) {
    for (let row = start; row < end; row++) {
      const value = numeric[row * numericCount + column];
      let at = column << 8;
      at += +(edges[at + 127] < value) << 7;
      at += +(edges[at + 63] < value) << 6;
      at += +(edges[at + 31] < value) << 5;
      at += +(edges[at + 15] < value) << 4;
      at += +(edges[at + 7] < value) << 3;
      at += +(edges[at + 3] < value) << 2;
      at += +(edges[at + 1] < value) << 1;
      at += +(edges[at] < value);
      cells[row * width + column] = Number.isNaN(value) ? 0 : (at & 255) + 1;
    }
  }
  for (let row = start; row < end; row++) {
    for (let i = 0; i < categories; i++)
      cells[row * width + numericCount + i] = Math.min(categorical[row * categories + i], LAST_CODE);
  }
}

/** Edges midway between values, for bins of about equal rows. A value that fills a bin has one to itself. */
export function edgesOf(sorted: Float32Array, mostBins: number): Float32Array {
  const [values, counts]: number[][] = [[], []];
  for (let i = 0; i < sorted.length; i++) {
    if (i > 0 && sorted[i] === sorted[i - 1]) counts[counts.length - 1]++;
    else [values[values.length], counts[counts.length]] = [sorted[i], 1];
  }
  const isHeavy = (count: number): boolean => count * mostBins >= sorted.length;
  const heavy = counts.filter(isHeavy);
  let lightRows = heavy.reduce((left, count) => left - count, sorted.length);
  let [lightBins, held] = [mostBins - heavy.length, 0];
  const edges: number[] = [];
  for (let i = 0; i + 1 < values.length && edges.length + 1 < mostBins; i++) {
    if (!isHeavy(counts[i])) held += counts[i];
    const hasRoom = values.length - i <= mostBins - edges.length;
    if (!(hasRoom || isHeavy(counts[i]) || isHeavy(counts[i + 1]) || held * lightBins >= lightRows)) continue;
    const middle = Math.fround((values[i] + values[i + 1]) / 2);
    edges.push(middle < values[i + 1] ? middle : values[i]);
    if (held > 0) lightBins--;
    lightRows -= held;
    held = 0;
  }
  return Float32Array.from(edges);
}
