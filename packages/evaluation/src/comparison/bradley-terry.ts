/** The model behind Elo ratings: a beats b with probability 1 / (1 + 10^(β_b − β_a)). Axis M: methods. */

/** TabArena's penalty. It is too weak to move a rating that the games decide, and keeps any other finite. */
const RIDGE = 1e-6;

/**
 * The β that minimises Σ_ab W_ab · ln(1 + 10^(β_b − β_a)) + RIDGE · ‖β‖² / 2, where W_ab, of shape [M, M], is
 * a's weighted wins over b. TabArena runs L-BFGS and stops early; Newton's method from β = 0 reaches the
 * optimum.
 */
export function fitStrengths(wins: Float64Array): Float64Array {
  const methods = Math.sqrt(wins.length);
  const strengths = new Float64Array(methods);
  for (let iteration = 0; iteration < 100; iteration++) {
    const gradient = strengths.map((strength) => RIDGE * strength);
    const hessian = new Float64Array(wins.length);
    for (let a = 0; a < methods; a++) {
      hessian[a * methods + a] += RIDGE;
      for (let b = 0; b < a; b++) {
        const odds = Math.exp(Math.LN10 * (strengths[a] - strengths[b]));
        const [chanceOfA, chanceOfB] = [odds / (1 + odds), 1 / (1 + odds)];
        const [won, lost] = [wins[a * methods + b], wins[b * methods + a]];
        const slope = Math.LN10 * (lost * chanceOfA - won * chanceOfB);
        const curvature = Math.LN10 ** 2 * (won + lost) * chanceOfA * chanceOfB;
        gradient[a] += slope;
        gradient[b] -= slope;
        hessian[a * methods + a] += curvature;
        hessian[b * methods + b] += curvature;
        hessian[a * methods + b] = -curvature;
      }
    }
    const step = solveInPlace(hessian, gradient);
    const longest = Math.max(...step.map(Math.abs));
    // Where the games are one-sided the loss is nearly flat, and a full step could overshoot.
    for (let a = 0; a < methods; a++) strengths[a] -= step[a] / Math.max(1, longest);
    if (longest < 1e-6) break;
  }
  return strengths;
}

/**
 * Solves A·x = b by Cholesky's factorisation, reading the lower triangle of a positive definite A. Overwrites
 * both.
 */
function solveInPlace(matrix: Float64Array, vector: Float64Array): Float64Array {
  const size = vector.length;
  for (let i = 0; i < size; i++) {
    for (let j = 0; j <= i; j++) {
      let rest = matrix[i * size + j];
      for (let k = 0; k < j; k++) rest -= matrix[i * size + k] * matrix[j * size + k];
      matrix[i * size + j] = i === j ? Math.sqrt(rest) : rest / matrix[j * size + j];
    }
    for (let k = 0; k < i; k++) vector[i] -= matrix[i * size + k] * vector[k];
    vector[i] /= matrix[i * size + i];
  }
  for (let i = size - 1; i >= 0; i--) {
    for (let k = i + 1; k < size; k++) vector[i] -= matrix[k * size + i] * vector[k];
    vector[i] /= matrix[i * size + i];
  }
  return vector;
}
