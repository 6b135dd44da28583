/** The losses of one row, and their derivatives with respect to its scores. */
import type { BoostingProblem } from "@quantab/tensor/internal";

/** eˣ for x ≤ 0, within 1e-5 of itself, and never below e⁻³². It uses only + and ×, which round alike everywhere. */
export function decay(x: number): number {
  const t = Math.max(x, -32) / 128;
  let y = 1 + t * (1 + t * (1 / 2 + t * (1 / 6 + t * (1 / 24 + t * (1 / 120 + t * (1 / 720))))));
  for (let i = 0; i < 7; i++) y *= y;
  return y;
}

function sigmoid(score: number): number {
  const odds = decay(-Math.abs(score));
  return (score < 0 ? odds : 1) / (1 + odds);
}

export interface Losses {
  /** Writes the row's weighted gradient and Hessian for each output into `slopes`, [rows, outputs, 2]. */
  differentiate(row: number, slopes: Float32Array): void;
  /** Not weighted. */
  lossOf(row: number): number;
}

/** `scores` is [all rows, outputs]. */
export function createLosses(problem: BoostingProblem, scores: Float64Array): Losses {
  const { loss, level, targets, weights } = problem;
  const outputs = problem.start.length;
  const shares = new Float64Array(outputs);
  const softmax = (row: number): void => {
    let [top, total] = [-Infinity, 0];
    for (let k = 0; k < outputs; k++) top = Math.max(top, scores[row * outputs + k]);
    for (let k = 0; k < outputs; k++) {
      shares[k] = decay(scores[row * outputs + k] - top);
      total += shares[k];
    }
    for (let k = 0; k < outputs; k++) shares[k] *= 1 / total;
  };
  return {
    differentiate(row, slopes) {
      const [target, weight, score] = [targets[row], weights[row], scores[row]];
      if (loss === "squared" || loss === "quantile") {
        const step = score === target ? 0 : +(score > target) - level;
        slopes[2 * row] = weight * (loss === "squared" ? score - target : step);
        slopes[2 * row + 1] = weight;
        return;
      }
      if (loss === "softmax") softmax(row);
      else shares[0] = sigmoid(score);
      for (let k = 0; k < outputs; k++) {
        slopes[2 * (row * outputs + k)] = weight * (shares[k] - +(target === (outputs > 1 ? k : 1)));
        slopes[2 * (row * outputs + k) + 1] = weight * (shares[k] * (1 - shares[k]));
      }
    },
    lossOf(row) {
      const residual = targets[row] - scores[row];
      if (loss === "squared") return residual * residual;
      if (loss === "quantile") return residual * (level - +(residual < 0));
      if (loss === "logistic") return -Math.log(sigmoid(targets[row] === 1 ? scores[row] : -scores[row]));
      softmax(row);
      return -Math.log(shares[targets[row]]);
    },
  };
}
