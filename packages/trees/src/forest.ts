/** Trees as a model file holds them, and their scores. */
import { DataError, type Inputs } from "@quantab/core";
import { LAST_CODE } from "./bins.js";

/**
 * Trees, end to end. Each begins as leaf 0; its fork i keeps the left side of a leaf up to i, and makes the right
 * leaf i + 1. So no list of forks can describe a loop.
 */
export interface Forest {
  /** [outputs], the scores before the first tree. */
  readonly start: Float64Array;
  /** How many forks each tree has. */
  readonly sizes: Int32Array;
  /**
   * [forks, 2]. First what {@link placeOf} packs. Then the bits of the float32 up to which a number goes left, or a
   * bit for each code that does. Columns count the numbers first.
   */
  readonly forks: Int32Array;
  /** [leaves, outputs] */
  readonly values: Float32Array;
}

/** Above every number that an encoder gives: the threshold that parts gaps from all else. */
export const ABOVE_ALL = 3e38;
export const MOST_COLUMNS = 2 ** 19;
const MOST_VALUE = 1e16;
/** These rows go through one tree before the next, which keeps both in the cache. */
const BLOCK_ROWS = 128;

/** 12 bits for the leaf, one for whether gaps go left, and 19 for the column. */
export function placeOf(leaf: number, gapsLeft: number, column: number): number {
  return leaf | (gapsLeft << 12) | (column << 13);
}

export function damagedTrees(cause?: unknown): DataError {
  const message = "The model's trees are damaged. Copy the model file again, or fit it anew.";
  return new DataError(message, { code: "damaged_model" }, { cause });
}

/** Checks a forest against the layout of its inputs, and gives a function from those to scores, [rows, outputs]. */
export function openForest(
  forest: Forest,
  layout: Pick<Inputs, "numericCount" | "cardinalities">,
): (inputs: Inputs) => Float64Array {
  const { start, values } = forest;
  const [outputs, numbers, categories] = [start.length, layout.numericCount, layout.cardinalities.length];
  const { roots, nodes } = link(forest, numbers, categories);
  const thresholds = new Float32Array(nodes.buffer);
  const width = 2 * numbers;

  const addTrees = (cells: Float32Array, codes: Int32Array, rows: number, scores: Float64Array): void => {
    for (let tree = 0; tree < roots.length; tree++) {
      for (let row = 0; row < rows; row++) {
        let at = roots[tree];
        while (at >= 0) {
          const slot = nodes[at];
          const goesRight =
            slot >= 0
              ? +(cells[row * width + slot] > thresholds[at + 1])
              : ~(nodes[at + 1] >> codes[row * categories + ~slot]) & 1;
          at = nodes[at + 2 + goesRight];
        }
        if (outputs === 1) scores[row] += values[~at];
        else for (let k = 0; k < outputs; k++) scores[row * outputs + k] += values[~at + k];
      }
    }
  };

  return ({ rows, numeric, categorical }) => {
    const scores = new Float64Array(rows * outputs);
    for (let i = 0; i < scores.length; i++) scores[i] = start[i % outputs];
    // Each number twice, with its gaps above all and below all, so that a node needs no test for one.
    const cells = new Float32Array(Math.min(rows, BLOCK_ROWS) * width);
    for (let first = 0; first < rows; first += BLOCK_ROWS) {
      const count = Math.min(BLOCK_ROWS, rows - first);
      for (let i = 0; i < count * numbers; i++) {
        const value = numeric[first * numbers + i];
        cells[2 * i] = Number.isNaN(value) ? Infinity : value;
        cells[2 * i + 1] = Number.isNaN(value) ? -Infinity : value;
      }
      const codes = categorical.slice(first * categories, (first + count) * categories);
      for (let i = 0; i < codes.length; i++) codes[i] = Math.min(codes[i], LAST_CODE);
      addTrees(cells, codes, count, scores.subarray(first * outputs));
    }
    return scores;
  };
}

/**
 * Each node is a slot among a row's cells, or the complement of a category's place; its rule; and its two children.
 * A root or a child is a node's position, or the complement of its leaf's in `values`.
 */
function link(
  { start, sizes, forks, values }: Forest,
  numbers: number,
  categories: number,
): { roots: Int32Array; nodes: Int32Array } {
  const count = sizes.reduce((total, size) => total + (size < 0 ? NaN : size), 0);
  const isBounded = (value: number): boolean => Math.abs(value) <= MOST_VALUE;
  const fits = forks.length === 2 * count && values.length === (count + sizes.length) * start.length;
  if (!fits || !start.every(isBounded) || !values.every(isBounded)) throw damagedTrees();

  const links = new Int32Array(4 * count + sizes.length);
  const thresholds = new Float32Array(links.buffer);
  // For each leaf so far, where the link to it is.
  const ends: number[] = [];
  let fork = 0;
  sizes.forEach((size, tree) => {
    const firstLeaf = fork + tree;
    ends[0] = 4 * count + tree;
    for (let i = 0; i < size; i++, fork++) {
      const [place, at] = [forks[2 * fork], 4 * fork];
      const [leaf, column] = [place & 4095, place >>> 13];
      links[at] = column < numbers ? 2 * column + ((place >> 12) & 1) : ~(column - numbers);
      links[at + 1] = forks[2 * fork + 1];
      const isSound = column < numbers ? Number.isFinite(thresholds[at + 1]) : column < numbers + categories;
      if (leaf > i || !isSound) throw damagedTrees();
      links[ends[leaf]] = at;
      ends[leaf] = at + 2;
      ends[i + 1] = at + 3;
    }
    for (let leaf = 0; leaf <= size; leaf++) links[ends[leaf]] = ~((firstLeaf + leaf) * start.length);
  });
  return { nodes: links, roots: links.subarray(4 * count) };
}
