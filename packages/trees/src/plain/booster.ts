/**
 * The kernel for engines that have none. It mirrors `engine-native/native/trees` operation for operation, so the two
 * grow the same trees; a change to one needs the same in the other.
 */
import type { Booster, BoostingProblem } from "@quantab/tensor/internal";
import { createPacer } from "../pacer.js";
import { createDraws, type Draws, SITES } from "./draws.js";
import { growTree, type Shape } from "./grower.js";
import { createLosses } from "./losses.js";
import { orderLeaves } from "./monotone.js";
import type { Search } from "./search.js";

/** A Newton step for a class's score is cut to this: where the Hessian nearly vanishes, it means little. */
const LONGEST_STEP = 10;

/** What a fit keeps from round to round. */
interface Work {
  readonly problem: BoostingProblem;
  /** [all rows, outputs] */
  readonly scores: Float64Array;
  /** [rows, outputs, 2]: gradients and Hessians. */
  readonly slopes: Float32Array;
  /** [rows, 1 + 2 · channels]: 1, and the same as whole numbers. */
  readonly sums: Float64Array;
}

export function createPlainBooster(problem: BoostingProblem): Booster {
  const { rows, start, targets, weights } = problem;
  const outputs = start.length;
  const scores = new Float64Array(targets.length * outputs).map((_, i) => start[i % outputs]);
  const slopes = new Float32Array(2 * rows * outputs);
  const work = { problem, scores, slopes, sums: new Float64Array(rows * (1 + 2 * problem.channels)) };
  const { differentiate, lossOf } = createLosses(problem, scores);
  const all = new Int32Array(targets.length).map((_, row) => row);
  const pause = createPacer();
  let round = 0;

  const boost = (): { shape: Shape; values: Float32Array; loss: number } => {
    const draws = createDraws(problem.seed, round++);
    const isIn = (row: number): boolean => row < rows && draws.uniform(SITES.rows, row) < problem.rowShare;
    const [bag, rest] = [all.filter(isIn), all.filter((row) => !isIn(row))];
    for (const row of bag) differentiate(row, slopes);
    const shape = growTree(quantise(work, bag, draws), work.sums, bag, rest);
    const values = valueLeaves(work, shape);
    shape.leaves.forEach((leaf, position) => {
      for (const part of [leaf.bag, leaf.rest]) {
        for (let i = 0; i < part.length; i++)
          for (let k = 0; k < outputs; k++) scores[part[i] * outputs + k] += values[position * outputs + k];
      }
    });
    let [loss, weight] = [0, 0];
    for (let row = rows; row < targets.length; row++) {
      loss += weights[row] * lossOf(row);
      weight += weights[row];
    }
    return { shape, values, loss: weight > 0 ? loss / weight : 0 };
  };

  return {
    async grow(rounds) {
      const trees: { forks: readonly number[]; values: Float32Array; loss: number }[] = [];
      while (trees.length < rounds) {
        const { shape, values, loss } = boost();
        trees.push({ forks: shape.forks, values, loss });
        await pause();
      }
      return {
        sizes: Int32Array.from(trees, ({ forks }) => forks.length / 4),
        forks: Int32Array.from(trees.flatMap(({ forks }) => forks)),
        values: Float32Array.from(trees.flatMap(({ values }) => [...values])),
        losses: Float64Array.from(trees, ({ loss }) => loss),
      };
    },
    dispose() {},
  };
}

/** Turns the slopes into whole numbers whose sums stay below 2⁵³, and gives the regularisers in their units. */
function quantise({ problem, slopes, sums }: Work, bag: Int32Array, draws: Draws): Search {
  const { channels } = problem;
  const [outputs, width] = [problem.start.length, 1 + 2 * channels];
  let [mostGradient, mostHessian] = [1e-30, 1e-30];
  for (const row of bag) {
    let gradient = 0;
    let hessian = 0;
    for (let i = 2 * row * outputs; i < 2 * (row + 1) * outputs; i += 2) {
      gradient += Math.abs(slopes[i]);
      hessian += slopes[i + 1];
    }
    mostGradient = Math.max(mostGradient, gradient);
    mostHessian = Math.max(mostHessian, hessian);
  }
  const countBits = 32 - Math.clz32(problem.rows);
  const gradientBits = Math.min(30, 52 - countBits);
  const gradientScale = (1 << gradientBits) / mostGradient;
  const hessianScale = (1 << Math.min(gradientBits, 62 - 2 * countBits)) / mostHessian;

  // A count sketch: with more outputs than channels, several share each, under random signs.
  const shuffled = draws.sample(SITES.channels, outputs, outputs);
  const signs = shuffled.map((_, k) => (k < channels || draws.uniform(SITES.signs, k) < 0.5 ? 1 : -1));
  let [squares, hessians] = [0, 1];
  for (const row of bag) {
    sums[row * width] = 1;
    for (let d = 0; d < channels; d++) {
      let gradient = 0;
      let hessian = 0;
      for (let k = d; k < outputs; k += channels) {
        gradient += signs[k] * slopes[2 * (row * outputs + shuffled[k])];
        hessian += slopes[2 * (row * outputs + shuffled[k]) + 1];
      }
      const at = row * width + 1 + 2 * d;
      sums[at] = Math.trunc(gradient * gradientScale);
      sums[at + 1] = Math.trunc(hessian * hessianScale);
      squares += sums[at] * sums[at];
      hessians += sums[at + 1];
    }
  }
  return {
    problem,
    draws,
    l2: problem.l2 * hessianScale + 1,
    leafHessian: problem.leafHessian * hessianScale,
    categorySmoothing: problem.categorySmoothing * hessianScale,
    // By chance alone a split gains about Σg² / Σh. A uniform draw from ±√3 has a deviation of 1.
    jitter: problem.jitter * Math.sqrt((3 * squares) / hessians),
  };
}

/** [outputs, 2]: gradients and Hessians. */
function sumLeaf({ problem, scores, slopes }: Work, rows: Int32Array): Float64Array {
  const totals = new Float64Array(2 * problem.start.length);
  for (const row of rows)
    for (let i = 0; i < totals.length; i++) totals[i] += slopes[row * totals.length + i];
  if (problem.loss !== "quantile") return totals;
  // The gradient is replaced by the one whose Newton step is the residuals' weighted quantile.
  const residualOf = (row: number): number => problem.targets[row] - scores[row];
  let below = 0;
  for (const row of rows.toSorted((a, b) => residualOf(a) - residualOf(b) || a - b)) {
    totals[0] = -residualOf(row) * totals[1];
    below += slopes[2 * row + 1];
    if (below >= problem.level * totals[1]) break;
  }
  return totals;
}

/** −G / (H + λ), drawn towards the parent's value by `pathSmoothing` rows, times the learning rate. */
function valueLeaves(work: Work, { leaves, forks }: Shape): Float32Array {
  const { loss, l2, lr, pathSmoothing, start } = work.problem;
  // The fork at position i has the nodes 2i + 1 and 2i + 2 as its children.
  const [nodeOf, parents] = [[0], [0]];
  for (let i = 0; i < leaves.length - 1; i++) {
    parents.push(nodeOf[forks[4 * i]], nodeOf[forks[4 * i]]);
    nodeOf[forks[4 * i]] = 2 * i + 1;
    nodeOf.push(2 * i + 2);
  }
  const totals = parents.map((): Float64Array => new Float64Array(2 * start.length));
  const rows = parents.map(() => 0);
  leaves.forEach(({ bag }, leaf) => {
    totals[nodeOf[leaf]] = sumLeaf(work, bag);
    rows[nodeOf[leaf]] = bag.length;
  });
  for (let node = parents.length - 1; node > 0; node--) {
    rows[parents[node]] += rows[node];
    for (let i = 0; i < 2 * start.length; i++) totals[parents[node]][i] += totals[node][i];
  }
  const longest = loss === "logistic" || loss === "softmax" ? LONGEST_STEP : 1e15;
  const steps = parents.map(() => new Float64Array(start.length));
  parents.forEach((parent, node) => {
    const pull = node === 0 ? 0 : pathSmoothing / (pathSmoothing + rows[node]);
    for (let k = 0; k < start.length; k++) {
      const newton = -totals[node][2 * k] / (totals[node][2 * k + 1] + l2 + 1e-30);
      const step = Math.min(Math.max(newton, -longest), longest);
      steps[node][k] = step + pull * (steps[parent][k] - step);
    }
  });
  let own = nodeOf.flatMap((node) => [...steps[node]]);
  if (work.problem.directions?.some(Boolean)) {
    const weights = nodeOf.map((node) => totals[node][1] + l2 + 1e-30);
    own = orderLeaves(work.problem, forks, weights, own);
  }
  return Float32Array.from(own, (step) => lr * step);
}
