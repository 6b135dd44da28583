/** What the text alone says of the target, by a linear model that each training row was left out of. */
import { countBelow, createGenerator, type Labelled, mean, standardScaling, takeRows } from "@quantab/core";
import { findCopies } from "../copies.js";
import { type Design, multiply, range, selectDesign, widthOf } from "../sparse/design.js";
import { type Loss, logLoss, lossAt, squaredLoss } from "../sparse/losses.js";
import { type Problem, solve, solvePath } from "../sparse/solve.js";
import type { Steps } from "../sparse/steps.js";

export interface Scores {
  /** K */
  readonly outputs: number;
  /** [width, K], for new rows: the mean of the folds' models. */
  readonly weights: Float32Array;
  /** [rows, K] */
  readonly outOfFold: Float64Array;
}

/** More classes than this each stand for a random point in as many dimensions, and the scores predict that point. */
export const MOST_SCORES = 16;
const EFFORT = { tolerance: 1e-3, iterations: 40, patience: 1 };
/** Scores that gain less than this share of a constant's loss are noise. */
const LEAST_GAIN = 0.002;

/** Undefined if the text does not predict the target. */
export function* fitScores(
  design: Design,
  train: Labelled,
  classes: number,
  signal?: AbortSignal,
): Steps<Scores | undefined> {
  const all = range(design.rows);
  const folds = design.rows > 20_000 ? 3 : 5;
  const order = createGenerator("text scores").permutation(design.rows);
  const copies = findCopies([train]);
  const foldOf = all.map((row) => order[copies && copies[row] >= 0 ? copies[row] : row] % folds);
  if (new Set(foldOf).size < folds) return undefined;
  const lossOf = lossFor(train.targets, classes);
  const problemOf = (rows: Int32Array): Problem => ({
    design: selectDesign(design, rows),
    loss: lossOf(rows),
  });
  const whole = lossOf(all);
  const K = whole.outputs;
  const [weights, outOfFold] = [new Float32Array(widthOf(design) * K), new Float64Array(design.rows * K)];
  const baseline = new Float64Array(outOfFold.length);
  let penalty: number | undefined;
  for (let fold = 0; fold < folds; fold++) {
    const held = all.filter((row) => foldOf[row] === fold);
    const [inside, outside] = [all.filter((row) => foldOf[row] !== fold), held].map(problemOf);
    // No fold starts from another's weights, which have seen its rows.
    const found =
      penalty === undefined
        ? yield* solvePath(inside, outside, { ...EFFORT, signal })
        : { penalty, weights: yield* solve(inside, penalty, { ...EFFORT, signal }) };
    penalty = found.penalty as number;
    const scores = multiply(outside.design, found.weights, K);
    held.forEach((row, i) => {
      outOfFold.set(scores.subarray(i * K, (i + 1) * K), row * K);
      baseline.set(inside.loss.constant, row * K);
    });
    for (let i = 0; i < weights.length; i++) weights[i] += found.weights[i] / folds;
  }
  const helps = lossAt(whole, outOfFold) < (1 - LEAST_GAIN) * lossAt(whole, baseline);
  return helps ? { outputs: K, weights, outOfFold } : undefined;
}

function lossFor(targets: Float64Array, classes: number): (rows: Int32Array) => Loss {
  if (classes > 0 && classes <= MOST_SCORES) return (rows) => logLoss(takeRows(targets, rows), classes);
  const columns = classes > 0 ? classPoints(targets, classes) : viewsOf(targets);
  const K = columns.length;
  const joined = new Float64Array(targets.length * K).map((_, i) => columns[i % K][Math.floor(i / K)]);
  return (rows) => squaredLoss(takeRows(joined, rows, K), K);
}

function classPoints(targets: Float64Array, classes: number): Float64Array[] {
  const generator = createGenerator("class points");
  return Array.from({ length: MOST_SCORES }, () => {
    const coordinates = Array.from({ length: classes }, () => generator.normal());
    return targets.map((target) => coordinates[target]);
  });
}

/** The standardised target; and its ranks too if it is skewed, since a few rows then decide its fit. */
function viewsOf(targets: Float64Array): Float64Array[] {
  const standardised = (values: Float64Array): Float64Array => {
    const { offset, scale } = standardScaling(values);
    return values.map((value) => (value - offset) / scale);
  };
  const plain = standardised(targets);
  if (Math.abs(mean(plain.map((value) => value ** 3))) < 1.5) return [plain];
  const sorted = targets.toSorted();
  return [plain, standardised(targets.map((target) => countBelow(sorted, target)))];
}
