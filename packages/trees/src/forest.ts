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
/** These rows go through a tree together. */
export const BLOCK_ROWS = 1024;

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
  const { start } = forest;
  const [outputs, numbers, categories] = [start.length, layout.numericCount, layout.cardinalities.length];
  const linked = link(forest, numbers, categories);
  return ({ rows, numeric, categorical }) => {
    const scores = new Float64Array(rows * outputs);
    for (let i = 0; i < scores.length; i++) scores[i] = start[i % outputs];
    const size = Math.min(rows, BLOCK_ROWS);
    const cells = new Int32Array((2 * numbers + categories) * size);
    const bits = new Int32Array(numeric.buffer, numeric.byteOffset, numeric.length);
    for (let first = 0; first < rows; first += size) {
      const count = Math.min(size, rows - first);
      for (let row = 0; row < count; row++) {
        // Each number twice, with its gaps above all and below all, so that a node needs no test for one.
        for (let i = 0, at = (first + row) * numbers; i < numbers; i++, at++) {
          const gap = Number.isNaN(numeric[at]);
          cells[2 * i * count + row] = gap ? 2 ** 31 - 1 : rankOf(bits[at]);
          cells[(2 * i + 1) * count + row] = gap ? -(2 ** 31) : rankOf(bits[at]);
        }
        for (let i = 0; i < categories; i++)
          cells[(2 * numbers + i) * count + row] = Math.min(
            categorical[(first + row) * categories + i],
            LAST_CODE,
          );
      }
      addTrees(linked, cells, count, scores.subarray(first * outputs, (first + count) * outputs));
    }
    return scores;
  };
}

/** An integer that compares as the float32 with these bits does. */
function rankOf(bits: number): number {
  return bits < 0 ? (-(2 ** 31) - bits) | 0 : bits;
}

/** 1 or 0. */
function goesLeft(isNumber: boolean, rule: number, cell: number): number {
  return isNumber ? +(cell <= rule) : (rule >> cell) & 1;
}

/**
 * Adds each tree's leaves to the rows' scores. `cells` is [slots, rows]. A row that walks a tree alone waits for each
 * node in turn, and mispredicts where it ends; so each node parts the list of its rows instead, without a branch.
 */
function addTrees(
  { roots, nodes, values, numberSlots }: Linked,
  cells: Int32Array,
  rows: number,
  scores: Float64Array,
): void {
  const outputs = scores.length / rows;
  // Every row in order, and then two lists that a node's children take in turns.
  const lists = new Int32Array(3 * rows);
  for (let row = 0; row < rows; row++) lists[row] = row;
  // For each node that is yet to come: the node, its list, and where its rows begin and end in that.
  const waiting = new Int32Array(4 * rows);
  for (let tree = 0; tree < roots.length; tree++) {
    let at = roots[tree];
    let from = 0;
    let begin = 0;
    let end = rows;
    for (let top = 0; ; ) {
      while (at >= 0 && end - begin === 1) {
        const cell = cells[nodes[at] * rows + lists[from + begin]];
        at = nodes[at + 3 - goesLeft(nodes[at] < numberSlots, nodes[at + 1], cell)];
      }
      if (at < 0) {
        for (let k = 0; k < outputs; k++) {
          const value = values[~at + k];
          for (let i = from + begin; i < from + end; i++) scores[lists[i] * outputs + k] += value;
        }
        if (top === 0) break;
        end = waiting[--top];
        begin = waiting[--top];
        from = waiting[--top];
        at = waiting[--top];
        continue;
      }
      const to = from === rows ? 2 * rows : rows;
      const column = nodes[at] * rows;
      const rule = nodes[at + 1];
      const isNumber = nodes[at] < numberSlots;
      let left = to + begin;
      let right = to + end - 1;
      for (let i = from + begin; i < from + end; i++) {
        const row = lists[i];
        const step = goesLeft(isNumber, rule, cells[column + row]);
        lists[left] = row;
        lists[right] = row;
        left = (left + step) | 0;
        right = (right + step - 1) | 0;
      }
      const middle = left - to;
      from = to;
      if (middle === begin) {
        at = nodes[at + 3];
        continue;
      }
      if (middle < end) {
        waiting[top++] = nodes[at + 3];
        waiting[top++] = to;
        waiting[top++] = middle;
        waiting[top++] = end;
      }
      at = nodes[at + 2];
      end = middle;
    }
  }
}

/**
 * Each node is a slot among a row's cells, its rule, and its two children. A root or a child is a node's position, or
 * the complement of its leaf's in `values`.
 */
interface Linked {
  readonly roots: Int32Array;
  readonly nodes: Int32Array;
  readonly values: Float32Array;
  /** The slots of categories come after these. */
  readonly numberSlots: number;
}

function link({ start, sizes, forks, values }: Forest, numbers: number, categories: number): Linked {
  const count = sizes.reduce((total, size) => total + (size < 0 ? NaN : size), 0);
  const fits = forks.length === 2 * count && values.length === (count + sizes.length) * start.length;
  if (!fits || !isBounded(start) || !isBounded(values)) throw damagedTrees();

  const links = new Int32Array(4 * count + sizes.length);
  const thresholds = new Float32Array(links.buffer);
  // For each leaf so far, where the link to it is.
  const ends: number[] = [];
  let fork = 0;
  for (let tree = 0; tree < sizes.length; tree++) {
    const size = sizes[tree];
    const firstLeaf = fork + tree;
    ends[0] = 4 * count + tree;
    for (let i = 0; i < size; i++, fork++) {
      // Before V8 has optimised this loop, a pair in brackets would cost more than all the rest.
      const place = forks[2 * fork];
      const at = 4 * fork;
      const leaf = place & 4095;
      const column = place >>> 13;
      links[at] = column < numbers ? 2 * column + ((place >> 12) & 1) : numbers + column;
      links[at + 1] = forks[2 * fork + 1];
      const isSound = column < numbers ? Number.isFinite(thresholds[at + 1]) : column < numbers + categories;
      if (leaf > i || !isSound) throw damagedTrees();
      if (column < numbers) links[at + 1] = rankOf(links[at + 1]);
      links[ends[leaf]] = at;
      ends[leaf] = at + 2;
      ends[i + 1] = at + 3;
    }
    for (let leaf = 0; leaf <= size; leaf++) links[ends[leaf]] = ~((firstLeaf + leaf) * start.length);
  }
  return { nodes: links, roots: links.subarray(4 * count), values, numberSlots: 2 * numbers };
}

function isBounded(values: ArrayLike<number>): boolean {
  for (let i = 0; i < values.length; i++) if (!(Math.abs(values[i]) <= MOST_VALUE)) return false;
  return true;
}
