/** Brings a tree's leaves into the order that its columns' directions ask for. */
import type { BoostingProblem } from "@quantab/tensor/internal";
import { isCategory } from "./search.js";

const SWEEPS = 24;

/** What of one column reaches a leaf: a number's bins from `low` to `high`, and a bit for its gap or each code. */
interface Side {
  readonly low: number;
  readonly high: number;
  readonly codes: number;
}

/** The value of the first leaf must not exceed that of the second. */
type Pair = readonly [below: number, above: number];

/** Two leaves are a pair if a single column parts them, and it has a direction. */
function findPairs(problem: BoostingProblem, forks: readonly number[]): Pair[] {
  const { bins, directions = [] } = problem;
  const columns = [...new Set(forks.filter((_, i) => i % 4 === 1))];
  const whole = (column: number): Side =>
    isCategory(problem, column)
      ? { low: 1, high: 0, codes: ~0 }
      : { low: 1, high: bins[column] - 1, codes: 1 };
  const boxes = [columns.map(whole)];
  for (let i = 0; i < forks.length; i += 4) {
    const [leaf, column, rule, gapsLeft] = forks.slice(i, i + 4);
    const place = columns.indexOf(column);
    const { low, high, codes } = boxes[leaf][place];
    // A category's bins from `low` to `high` are none, and stay so.
    const left = isCategory(problem, column) ? rule : gapsLeft;
    boxes.push(boxes[leaf].with(place, { low: Math.max(low, rule + 1), high, codes: codes & ~left }));
    boxes[leaf][place] = { low, high: Math.min(high, rule), codes: codes & left };
  }
  const pairs: Pair[] = [];
  for (let a = 0; a < boxes.length; a++) {
    for (let b = a + 1; b < boxes.length; b++) {
      let [parting, direction] = [0, 0];
      for (let i = 0; i < columns.length && (parting === 0 || direction !== 0); i++) {
        const [own, other] = [boxes[a][i], boxes[b][i]];
        if (Math.max(own.low, other.low) <= Math.min(own.high, other.high) || own.codes & other.codes)
          continue;
        const isOrdered = parting++ === 0 && own.low <= own.high && other.low <= other.high;
        direction = isOrdered ? (directions[columns[i]] ?? 0) * (own.low < other.low ? 1 : -1) : 0;
      }
      if (direction !== 0) pairs.push(direction > 0 ? [a, b] : [b, a]);
    }
  }
  return pairs;
}

/**
 * Moves each leaf's value, the less the more it weighs, until no change in one column takes a row to a leaf that
 * lies the wrong way.
 */
export function orderLeaves(
  problem: BoostingProblem,
  forks: readonly number[],
  weights: readonly number[],
  given: readonly number[],
): number[] {
  const [pairs, values] = [findPairs(problem, forks), [...given]];
  // Hildreth's method comes near the closest ordered values. Each pair is pushed apart by a force of its own.
  const forces = new Float64Array(pairs.length);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    pairs.forEach(([below, above], i) => {
      if (forces[i] === 0 && values[below] <= values[above]) return;
      let change = (values[below] - values[above]) / (1 / weights[below] + 1 / weights[above]);
      if (change < -forces[i]) change = -forces[i];
      forces[i] += change;
      values[below] -= change / weights[below];
      values[above] += change / weights[above];
    });
  }
  // The least ordered values above these and the greatest below them are exact, and so is their mean.
  const [upper, lower] = [[...values], [...values]];
  for (let moved = true; moved; ) {
    moved = false;
    for (const [below, above] of pairs) {
      if (upper[above] < upper[below]) [upper[above], moved] = [upper[below], true];
      if (lower[above] < lower[below]) [lower[below], moved] = [lower[above], true];
    }
  }
  return upper.map((value, leaf) => (value + lower[leaf]) / 2);
}
