/** Grows the shape of one tree, and sorts every row into its leaf. */
import { SITES } from "./draws.js";
import {
  allows,
  bestSplit,
  type Histogram,
  isCategory,
  opposes,
  type Search,
  type Split,
  sumBins,
} from "./search.js";

export interface Leaf {
  /** The rows that the tree learns from, rising. */
  readonly bag: Int32Array;
  /** The other training rows, and the validation rows. */
  readonly rest: Int32Array;
  readonly totals: Float64Array;
  readonly depth: number;
  /** The bins of the tree's columns, end to end. */
  histogram?: Float64Array;
  split?: Split;
}

export interface Shape {
  readonly leaves: readonly Leaf[];
  /** [forks, 4], as in `GrownTrees`. */
  readonly forks: readonly number[];
}

/** `sums` is [rows, 1 + 2 · channels]. */
export function growTree(search: Search, sums: Float64Array, bag: Int32Array, rest: Int32Array): Shape {
  const { problem, draws } = search;
  const { cells, bins } = problem;
  const width = 1 + 2 * problem.channels;
  const columns = draws.sample(SITES.columns, problem.treeColumns, bins.length).sort();
  const offsets = new Int32Array(bins.length);
  let size = 0;
  for (const column of columns) {
    offsets[column] = size;
    size += bins[column] * width;
  }
  const totals = new Float64Array(width);
  for (const row of bag) for (let i = 0; i < width; i++) totals[i] += sums[row * width + i];
  const leaves: Leaf[] = [{ bag, rest, totals, depth: 0 }];
  const forks: number[] = [];
  let site: number = SITES.searches;

  const canSplit = (leaf: Leaf): boolean =>
    leaves.length < problem.leaves && leaf.depth < problem.depth && leaf.bag.length >= 2 * problem.leafRows;

  const histogramOf = (leaf: Leaf): Float64Array => {
    leaf.histogram ??= accumulate(search, sums, leaf.bag, columns, offsets, new Float64Array(size));
    return leaf.histogram;
  };
  const viewOf = (leaf: Leaf, column: number): Histogram => ({
    bins: histogramOf(leaf).subarray(offsets[column]),
    totals: leaf.totals,
  });

  const examine = (group: readonly Leaf[]): Split | undefined => {
    let best: Split | undefined;
    for (const place of draws.sample(site, problem.nodeColumns, columns.length).sort()) {
      const views = group.map((leaf) => viewOf(leaf, columns[place]));
      const split = bestSplit(search, views, columns[place], site + 1);
      if (split && (!best || split.merit > best.merit)) best = split;
    }
    site += 3;
    return best;
  };

  /** Gives the two sides; or none if one would be too small or on the wrong side, as one of a symmetric tree's may be. */
  const divide = (parent: Leaf, { column, rule: ordered, rare, gaps }: Split): Leaf[] => {
    const sorts = isCategory(problem, column);
    const sendLeft = (gapsLeft: boolean) => {
      const rule = ordered | (sorts && gapsLeft ? rare : 0);
      const goesLeft = (bin: number): boolean =>
        sorts ? ((rule >> bin) & 1) > 0 : bin === 0 ? gapsLeft : bin <= rule;
      return { gapsLeft, rule, goesLeft, left: sumBins(viewOf(parent, column), bins[column], goesLeft) };
    };
    const learnt = sendLeft(gaps === "left");
    // With no gaps to learn from, they go with the greater number of rows.
    const { gapsLeft, rule, goesLeft, left } =
      gaps === "unseen" && 2 * learnt.left[0] > parent.bag.length ? sendLeft(true) : learnt;
    if (problem.symmetric && !allows(search, left, parent.totals)) return [];
    const direction = problem.symmetric && rule < bins[column] - 1 && problem.directions?.[column];
    if (direction && opposes(search, direction, left, parent.totals)) return [];

    const table = new Uint8Array(bins[column]).map((_, bin) => +goesLeft(bin));
    const [bags, rests] = [parent.bag, parent.rest].map((rows) =>
      partition(rows, cells.subarray(column), bins.length, table),
    );
    const sides = [left, parent.totals.map((sum, i) => sum - left[i])].map(
      (totals, side): Leaf => ({ bag: bags[side], rest: rests[side], totals, depth: parent.depth + 1 }),
    );
    const position = leaves.indexOf(parent);
    forks.push(position, column, rule, +gapsLeft);
    leaves[position] = sides[0];
    leaves.push(sides[1]);
    const [smaller, larger] = sides.toSorted((a, b) => a.bag.length - b.bag.length);
    if (canSplit(larger)) {
      const [whole, part] = [histogramOf(parent), histogramOf(smaller)];
      for (let i = 0; i < size; i++) whole[i] -= part[i];
      larger.histogram = whole;
    }
    return sides;
  };

  if (problem.symmetric) {
    for (let level = 0; level < problem.depth; level++) {
      const open = leaves.filter(canSplit);
      const split = open.length > 0 && examine(open);
      if (!split) break;
      for (const leaf of open) if (canSplit(leaf)) divide(leaf, split);
    }
  } else {
    for (let fresh = [...leaves]; leaves.length < problem.leaves; ) {
      for (const leaf of fresh.filter(canSplit)) leaf.split = examine([leaf]);
      const best = leaves.reduce((a, b) => ((b.split?.gain ?? 0) > (a.split?.gain ?? 0) ? b : a));
      if (!best.split) break;
      fresh = divide(best, best.split);
    }
  }
  return { leaves, forks };
}

function accumulate(
  { problem: { cells, bins, channels } }: Search,
  sums: Float64Array,
  rows: Int32Array,
  columns: Int32Array,
  offsets: Int32Array,
  histogram: Float64Array,
): Float64Array {
  const width = 1 + 2 * channels;
  for (let r = 0; r < rows.length; r++) {
    const own = rows[r] * width;
    const first = rows[r] * bins.length;
    for (let c = 0; c < columns.length; c++) {
      const at = offsets[columns[c]] + cells[first + columns[c]] * width;
      histogram[at]++;
      histogram[at + 1] += sums[own + 1];
      histogram[at + 2] += sums[own + 2];
      for (let i = 3; i < width; i++) histogram[at + i] += sums[own + i];
    }
  }
  return histogram;
}

/** The left side and the right, in place and both in order. */
function partition(rows: Int32Array, cells: Uint8Array, stride: number, goesLeft: Uint8Array): Int32Array[] {
  const right = new Int32Array(rows.length);
  let count = 0;
  for (let i = 0; i < rows.length; i++) {
    right[i - count] = rows[i];
    rows[count] = rows[i];
    count += goesLeft[cells[rows[i] * stride]];
  }
  rows.set(right.subarray(0, rows.length - count), count);
  return [rows.subarray(0, count), rows.subarray(count)];
}
