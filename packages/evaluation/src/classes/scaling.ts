/**
 * Temperature scaling, with two bends and a bias for each of the C classes. The new logit of a probability p is
 *
 *     a · ln p  −  b · ln(1 − p)  +  c · min(ln Cp, 0)  +  bias
 *
 * where a is 1 / temperature, b undoes what focal loss takes from the likeliest class, and c what label smoothing
 * gives to the unlikely ones. None is negative, so the logit rises with p.
 *
 * A maximum-likelihood fit to a few rows follows their noise, and on separable rows it has no end. So the parameters
 * have Gaussian priors around the identity, and several priors compete with "no change". Their fits are averaged by
 * their evidence, in Laplace's approximation: a change is made as far as the rows show that it is needed.
 */
import { type ClassRows, effectiveWeights } from "./rows.js";

/** A map from probabilities to better ones. */
export interface ClassScaling {
  /** a, b and c. */
  readonly factors: readonly number[];
  /** One for each class. */
  readonly biases: readonly number[];
}

/** The factors that change nothing. */
export const IDENTITY = [1, 0, 0];
/** The share of each row's probability that is spread evenly, so that none is 0 or 1. */
export const DOUBT = 1e-6;
/** The first is above 0, so that a model which is no better than chance still tells its rows apart. */
const LEAST_FACTORS = [0.01, 0, 0];
/** p and 1 − p are read as no less than these, so that 0 and 1 have logits. */
export const LEAST = { probability: 1e-12, complement: 1e-4 };

/** Standard deviations around the identity, and how much the prior is believed beside "no change", which has 1. */
interface Prior {
  readonly factors: readonly number[];
  readonly bias: number;
  readonly odds: number;
}

const FIXED = 1e-6;
const PRIORS: readonly Prior[] = [
  { factors: [0.4, FIXED, FIXED], bias: FIXED, odds: 0.4 },
  { factors: [0.4, 1, 1], bias: FIXED, odds: 0.1 },
  { factors: [0.4, 1, 1], bias: 0.2, odds: 0.1 },
  { factors: [0.8, 1, 1], bias: 0.8, odds: 0.05 },
];
/** Newton's method stops once a step gains less than `gain`, in nats over all rows. */
const NEWTON = { steps: 30, halvings: 20, sweeps: 200, gain: 0.05 };

/** [rows, classes] */
export function scaledProbabilities(scaling: ClassScaling, probabilities: Float64Array): Float64Array {
  const classes = scaling.biases.length;
  const terms = IDENTITY.map(() => new Float64Array(classes));
  const scaled = new Float64Array(probabilities.length);
  for (let first = 0; first < scaled.length; first += classes) {
    const row = scaled.subarray(first, first + classes);
    writeTerms(probabilities.subarray(first, first + classes), terms);
    softmax(scaling, terms, row);
    for (let label = 0; label < classes; label++) row[label] = (1 - DOUBT) * row[label] + DOUBT / classes;
  }
  return scaled;
}

/** The scaling that the rows call for. */
export function fitScaling(rows: ClassRows): ClassScaling {
  const likelihood = likelihoodOf(rows);
  const identity = likelihood({ factors: IDENTITY, biases: new Array<number>(rows.classes).fill(0) });
  const fits = [{ fit: identity, evidence: -identity.loss }];
  for (const prior of PRIORS) {
    const fit = minimise(likelihood, prior, fits[fits.length - 1].fit);
    fits.push({ fit, evidence: Math.log(prior.odds) - costOf(fit, prior) - complexityOf(fit, prior) });
  }
  const best = Math.max(...fits.map(({ evidence }) => evidence));
  const shares = fits.map(({ evidence }) => Math.exp(evidence - best));
  const average = (part: keyof ClassScaling): number[] =>
    identity[part].map((_, i) => sum(fits.map(({ fit }, k) => shares[k] * fit[part][i])) / sum(shares));
  return { factors: average("factors"), biases: average("biases") };
}

/** Writes what each factor multiplies, for one row. */
function writeTerms(row: Float64Array, [logs, tops, tails]: readonly Float64Array[]): void {
  const logClasses = Math.log(row.length);
  for (let label = 0; label < row.length; label++) {
    logs[label] = Math.log(Math.max(row[label], LEAST.probability));
    tops[label] = -Math.log(Math.max(1 - row[label], LEAST.complement));
    tails[label] = Math.min(logs[label] + logClasses, 0);
  }
}

/** Writes one row's new probabilities to `shares`. */
function softmax(
  scaling: ClassScaling,
  [logs, tops, tails]: readonly Float64Array[],
  shares: Float64Array,
): void {
  const [a, b, c] = scaling.factors;
  let [most, total] = [-Infinity, 0];
  for (let label = 0; label < shares.length; label++) {
    shares[label] = a * logs[label] + b * tops[label] + c * tails[label] + scaling.biases[label];
    if (shares[label] > most) most = shares[label];
  }
  for (let label = 0; label < shares.length; label++) {
    shares[label] = Math.exp(shares[label] - most);
    total += shares[label];
  }
  for (let label = 0; label < shares.length; label++) shares[label] /= total;
}

/** A scaling, with its summed log loss and that loss's first and second derivatives. */
interface Fit extends ClassScaling {
  readonly loss: number;
  readonly factorSlopes: Float64Array;
  /** [factors, factors] */
  readonly factorCurvatures: readonly Float64Array[];
  readonly biasSlopes: Float64Array;
  /** Only the diagonal. */
  readonly biasCurvatures: Float64Array;
  /** [factors, classes] */
  readonly crossCurvatures: readonly Float64Array[];
}

function likelihoodOf({ classes, probabilities, targets, ...rows }: ClassRows): (at: ClassScaling) => Fit {
  const weights = effectiveWeights(rows.weights);
  const forEachFactor = (length: number): Float64Array[] => IDENTITY.map(() => new Float64Array(length));
  const [terms, shares] = [forEachFactor(classes), new Float64Array(classes)];
  return ({ factors, biases }) => {
    const fit = {
      factors,
      biases,
      loss: 0,
      factorSlopes: new Float64Array(factors.length),
      factorCurvatures: forEachFactor(factors.length),
      biasSlopes: new Float64Array(classes),
      biasCurvatures: new Float64Array(classes),
      crossCurvatures: forEachFactor(classes),
    };
    for (const [row, target] of targets.entries()) {
      const weight = weights[row];
      writeTerms(probabilities.subarray(row * classes, (row + 1) * classes), terms);
      softmax(fit, terms, shares);
      fit.loss -= weight * Math.log(Math.max(shares[target], Number.MIN_VALUE));
      fit.biasSlopes[target] -= weight;
      for (let label = 0; label < classes; label++) {
        fit.biasSlopes[label] += weight * shares[label];
        fit.biasCurvatures[label] += weight * shares[label] * (1 - shares[label]);
      }
      // Once a term is centred on its mean under the new probabilities, the curvatures are covariances.
      for (let i = 0; i < terms.length; i++) {
        const [term, cross] = [terms[i], fit.crossCurvatures[i]];
        let centre = 0;
        for (let label = 0; label < classes; label++) centre += shares[label] * term[label];
        for (let label = 0; label < classes; label++) {
          term[label] -= centre;
          cross[label] += weight * shares[label] * term[label];
        }
        fit.factorSlopes[i] -= weight * term[target];
        for (let j = 0; j <= i; j++) {
          fit.factorCurvatures[i][j] += weight * product(term, terms[j], shares);
          fit.factorCurvatures[j][i] = fit.factorCurvatures[i][j];
        }
      }
    }
    return fit;
  };
}

/** The negative logarithm of the posterior, but for a constant. */
function costOf({ loss, factors, biases }: Fit, prior: Prior): number {
  const ofFactors = factors.map((factor, i) => ((factor - IDENTITY[i]) / prior.factors[i]) ** 2);
  return loss + (sum(ofFactors) + sum(biases.map((bias) => (bias / prior.bias) ** 2))) / 2;
}

/** The logarithm of how much narrower the posterior is than the prior. Taken axis by axis, it errs on the high side. */
function complexityOf({ factorCurvatures, biasCurvatures }: Fit, prior: Prior): number {
  // A shift of all biases changes nothing, so one of them is not free.
  const free = 1 - 1 / biasCurvatures.length;
  const ofFactors = factorCurvatures.map((row, i) => Math.log1p(row[i] * prior.factors[i] ** 2));
  const ofBiases = Array.from(biasCurvatures, (each) => free * Math.log1p((each * prior.bias ** 2) / free));
  return (sum(ofFactors) + sum(ofBiases)) / 2;
}

/** Newton's method, with a step halved until it gains. */
function minimise(likelihood: (at: ClassScaling) => Fit, prior: Prior, start: Fit): Fit {
  let fit = start;
  for (let step = 0; step < NEWTON.steps; step++) {
    const move = newtonMove(fit, prior);
    let gain = -Infinity;
    for (let halvings = 0; halvings < NEWTON.halvings && gain < -NEWTON.gain; halvings++) {
      const moved = (part: keyof ClassScaling): number[] =>
        fit[part].map((value, i) => value + move[part][i] / 2 ** halvings);
      const next = likelihood({ factors: moved("factors"), biases: moved("biases") });
      gain = costOf(fit, prior) - costOf(next, prior);
      if (gain > 0) fit = next;
    }
    if (!(gain > NEWTON.gain)) break;
  }
  return fit;
}

/**
 * The biases' block of the Hessian is replaced by twice its diagonal, which bounds it and is exact for two classes.
 * The biases can then be eliminated, and the factors are solved for within their bounds by coordinate descent.
 */
function newtonMove(fit: Fit, prior: Prior): ClassScaling {
  const { factors, biases, crossCurvatures: cross } = fit;
  const biasSlopes = fit.biasSlopes.map((slope, label) => slope + biases[label] / prior.bias ** 2);
  const inverses = fit.biasCurvatures.map((curvature) => 1 / (2 * curvature + prior.bias ** -2));
  const precisions = prior.factors.map((deviation) => deviation ** -2);
  const slopes = fit.factorSlopes.map(
    (slope, i) =>
      slope + (factors[i] - IDENTITY[i]) * precisions[i] - product(cross[i], biasSlopes, inverses),
  );
  const curvatures = fit.factorCurvatures.map((row, i) =>
    row.map(
      (curvature, j) => curvature + (i === j ? precisions[i] : 0) - product(cross[i], cross[j], inverses),
    ),
  );
  const moves = factors.map(() => 0);
  for (let sweep = 0; sweep < NEWTON.sweeps; sweep++) {
    for (const [i, row] of curvatures.entries()) {
      const slope = row.reduce((total, curvature, j) => total + curvature * moves[j], slopes[i]);
      moves[i] = Math.max(moves[i] - slope / row[i], LEAST_FACTORS[i] - factors[i]);
    }
  }
  const slopeOf = (label: number): number =>
    biasSlopes[label] + sum(moves.map((move, i) => move * cross[i][label]));
  return { factors: moves, biases: biases.map((_, label) => -slopeOf(label) * inverses[label]) };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}

/** Σ x · y · weight */
function product(xs: Float64Array, ys: Float64Array, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < xs.length; i++) total += xs[i] * ys[i] * weights[i];
  return total;
}
