/**
 * The best split of one column, from its histograms. Sums of rows are whole numbers, and so exact: a count, and then
 * each channel's gradient and Hessian.
 */
import type { BoostingProblem } from "@quantab/tensor/internal";
import type { Draws } from "./draws.js";

/** What one round's searches share. The regularisers are in the units of the sums. */
export interface Search {
  readonly problem: BoostingProblem;
  readonly draws: Draws;
  readonly l2: number;
  readonly leafHessian: number;
  readonly categorySmoothing: number;
  readonly jitter: number;
}

export interface Split {
  readonly gain: number;
  /** What columns are compared by: √gain, with noise. */
  readonly merit: number;
  readonly column: number;
  /** The last bin that goes left, or a bit for each code that does. */
  readonly rule: number;
  /** The codes that go where gaps do. */
  readonly rare: number;
  readonly gaps: "left" | "right" | "unseen";
}

/** A leaf as one column sees it. */
export interface Histogram {
  /** [bins, sums] */
  readonly bins: Float64Array;
  readonly totals: Float64Array;
}

/** A sorted order of more codes than this can fit noise, so its splits pay the smoothing as further L2. */
const FEW_CODES = 4;
const RISING = Array.from({ length: 255 }, (_, i) => i + 1);

export const isCategory = ({ bins, categories }: BoostingProblem, column: number): boolean =>
  column >= bins.length - categories;

/** The sums of the bins that `takes`. */
export function sumBins(
  { bins, totals }: Histogram,
  count: number,
  takes: (bin: number) => boolean,
): Float64Array {
  const sums = new Float64Array(totals.length);
  for (let bin = 0; bin < count; bin++) {
    if (takes(bin)) for (let i = 0; i < sums.length; i++) sums[i] += bins[bin * sums.length + i];
  }
  return sums;
}

/** Whether both sides have the rows and the Hessian that a leaf needs. */
export function allows({ problem, leafHessian }: Search, left: Float64Array, totals: Float64Array): boolean {
  let [own, rest] = [0, 0];
  for (let i = 2; i < totals.length; i += 2) {
    own += left[i];
    rest += totals[i] - left[i];
  }
  return Math.min(left[0], totals[0] - left[0]) >= problem.leafRows && Math.min(own, rest) >= leafHessian;
}

/** Whether the step from the left side to the right goes against `direction`. */
export function opposes(
  { l2 }: Search,
  direction: number,
  left: Float64Array,
  totals: Float64Array,
): boolean {
  return direction * (left[1] * (totals[2] - left[2] + l2) - (totals[1] - left[1]) * (left[2] + l2)) < 0;
}

/** The one split that gains most over all of `leaves`. It draws at `site` and the site after. */
export function bestSplit(
  search: Search,
  leaves: readonly Histogram[],
  column: number,
  site: number,
): Split | undefined {
  const { problem, draws } = search;
  const [count, sorts] = [problem.bins[column], isCategory(problem, column)];
  const order = sorts ? sortCodes(search, leaves, count) : RISING.slice(0, count - 1);
  const maskOf = (codes: number[]): number => codes.reduce((mask, code) => mask | (1 << code), 0);
  const rare = sorts ? ~maskOf(order) : 1;
  const gaps = leaves.map((leaf) => sumBins(leaf, sorts ? count : 1, (bin) => ((rare >> bin) & 1) > 0));
  const hasGaps = gaps.some(([rows]) => rows > 0);
  const l2 = search.l2 + (sorts && order.length > FEW_CODES ? search.categorySmoothing : 0);
  // With the gaps on the right, and on the left.
  const sides = (hasGaps ? [0, 1] : [0]).map((side) => {
    const gains = new Float64Array(order.length);
    for (const [i, leaf] of leaves.entries())
      addGains(
        search,
        leaf,
        order,
        gaps[i].map((sum) => side * sum),
        { l2, direction: problem.directions?.[column] ?? 0 },
        gains,
      );
    return gains;
  });

  let [begin, end] = [0, order.length];
  if (problem.randomThresholds) {
    const useful = [...order.keys()].filter((i) => sides.some((gains) => gains[i] > 0));
    if (useful.length === 0) return undefined;
    begin = useful[Math.floor(draws.uniform(site, column) * useful.length)];
    end = begin + 1;
  }
  let [gain, first, bestSide] = [0, 0, 0];
  for (let side = 0; side < sides.length; side++) {
    for (let i = begin; i < end; i++)
      if (sides[side][i] > gain) [gain, first, bestSide] = [sides[side][i], i, side];
  }
  if (gain === 0) return undefined;
  // Where bins are empty, the threshold goes to the middle of them.
  let last = first;
  while (last + 1 < end && sides[bestSide][last + 1] === gain) last++;
  const position = (first + last) >> 1;
  return {
    gain,
    column,
    rare,
    merit: Math.sqrt(gain) + search.jitter * (2 * draws.uniform(site + 1, column) - 1),
    rule: sorts ? maskOf(order.slice(0, position + 1)) : order[position],
    gaps: !hasGaps ? "unseen" : bestSide ? "left" : "right",
  };
}

/** The frequent codes, sorted by their smoothed mean gradient in the channel where those differ most. */
function sortCodes(search: Search, leaves: readonly Histogram[], count: number): number[] {
  const width = leaves[0].totals.length;
  const [pooled, totals] = [new Float64Array(count * width), new Float64Array(width)];
  for (const leaf of leaves) {
    for (let i = 0; i < pooled.length; i++) pooled[i] += leaf.bins[i];
    for (let i = 0; i < width; i++) totals[i] += leaf.totals[i];
  }
  const codes = [0, ...RISING.slice(0, count - 1)].filter(
    (code) => pooled[code * width] >= search.problem.categoryRows,
  );
  let [best, widest] = [new Float64Array(count), 0];
  for (let i = 1; i < width; i += 2) {
    const [mean, keys] = [totals[i] / (totals[i + 1] + 1), new Float64Array(count)];
    let spread = 0;
    for (const code of codes) {
      const hessian = pooled[code * width + i + 1];
      const excess = pooled[code * width + i] - mean * hessian;
      keys[code] = excess / (hessian + search.categorySmoothing + 1);
      spread += excess * keys[code];
    }
    if (spread > widest) [best, widest] = [keys, spread];
  }
  return codes.sort((a, b) => best[a] - best[b] || a - b);
}

/**
 * Adds to `gains[i]` what the leaf gains if `left` and the first i + 1 bins go left:
 * Σ over channels of G_left² / (H_left + λ) + G_right² / (H_right + λ) − G² / (H + λ).
 */
function addGains(
  search: Search,
  { bins, totals }: Histogram,
  order: readonly number[],
  left: Float64Array,
  { l2, direction }: { l2: number; direction: number },
  gains: Float64Array,
): void {
  const width = totals.length;
  let whole = 0;
  for (let i = 1; i < width; i += 2) whole += (totals[i] * totals[i]) / (totals[i + 1] + search.l2);
  let gain = 0;
  for (let position = 0; position < order.length; position++) {
    const at = order[position] * width;
    if (position === 0 || bins[at] > 0) {
      for (let i = 0; i < width; i++) left[i] += bins[at + i];
      let parts = 0;
      for (let i = 1; i < width; i += 2) {
        const rest = totals[i] - left[i];
        const a = left[i + 1] + l2;
        const b = totals[i + 1] - left[i + 1] + l2;
        parts += (left[i] * left[i] * b + rest * rest * a) / (a * b);
      }
      gain = allows(search, left, totals) ? parts - whole : 0;
    }
    // After the last bin only gaps go right, and they have no order.
    if (direction && position + 1 < order.length && opposes(search, direction, left, totals)) continue;
    gains[position] += gain;
  }
}
