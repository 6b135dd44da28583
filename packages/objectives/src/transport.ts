/** The cost of moving M points onto one another, each anywhere but onto itself. */
import { concat, customGradient, full, logSumExp, loop, oneHot, range, type Tensor } from "@quantab/tensor";

const MOST_ROUNDS = 400;
const STAYING_COST = 1e4;
/** For the root mean square of the marginals' relative error. */
const PLAN_TOLERANCE = 1e-4;
/** For the residual's norm, relative to its first. */
const SOLVE_TOLERANCE = 1e-5;
/** Points that pair off make the gradient's system singular. */
const RIDGE = 1e-6;

/**
 * Symmetric costs C [K, M, M] → V [K] = Σ C ⊙ T, where T is the optimal plan between uniform marginals under
 * the entropic regularisation γ.
 *
 * The gradient is that of the converged plan, so no iteration is unrolled. With (I/M + T)·a = (T ⊙ C)·1,
 *
 *     ∂V/∂C_ij = T_ij·(1 + (a_i + a_j − C_ij)/γ)
 */
export function selfTransport(costs: Tensor, gamma: number): Tensor {
  const points = costs.length(-1);
  const plan = sinkhorn(oneHot(range(points), points).mul(STAYING_COST).add(costs).div(-gamma)); // M·T
  const rowCosts = plan.mul(costs).sum(-1).expand(1); // [K, 1, M]
  return customGradient(rowCosts.mean([1, 2]), [costs], (gradient) => {
    // The plan's own row sums stand for the identity, which keeps the system definite before convergence too.
    const diagonal = plan.sum(-1).expand(1).add(RIDGE);
    const a = conjugateGradients((x) => x.matmul(plan).add(x.mul(diagonal)), rowCosts);
    const slope = a.add(a.transpose()).sub(costs).div(gamma).add(1);
    return [plan.mul(slope).mul(gradient.div(points).reshape([-1, 1, 1]))];
  });
}

/**
 * exp(Λ_ij + u_i + u_j), with u such that each row sums to 1. As Λ is symmetric, Sinkhorn's two potentials are
 * one, which moves halfway in each round.
 */
function sinkhorn(logKernel: Tensor): Tensor {
  const [members, points] = logKernel.shape;
  const potential = loop(full([members, 1, points], 0), MOST_ROUNDS, (u) => {
    const logRowSums = logSumExp(logKernel.add(u)).expand(1).add(u);
    const error = logRowSums.square().mean(-1, true);
    return advance(error.greater(PLAN_TOLERANCE ** 2), u, u.sub(logRowSums.mul(0.5)));
  });
  return logKernel.add(potential).add(potential.transpose()).exp();
}

/** Solves A·x = b for each member, given the product with a symmetric, positive definite A. b is [K, 1, M]. */
function conjugateGradients(times: (x: Tensor) => Tensor, b: Tensor): Tensor {
  const dot = (left: Tensor, right: Tensor): Tensor => left.mul(right).sum(-1, true);
  const goal = dot(b, b).mul(SOLVE_TOLERANCE ** 2);
  const solved = loop(concat([full(b.shape, 0), b, b], 1), MOST_ROUNDS, (carried) => {
    const [x, residual, direction] = [0, 1, 2].map((part) => carried.slice(1, part, part + 1));
    const product = times(direction);
    const error = dot(residual, residual);
    const step = error.div(dot(direction, product));
    const rest = residual.sub(product.mul(step));
    const turned = rest.add(direction.mul(dot(rest, rest).div(error)));
    return advance(error.greater(goal), carried, concat([x.add(direction.mul(step)), rest, turned], 1));
  });
  return solved.slice(1, 0, 1);
}

/** Moves only the members that are still `going`, [K, 1, 1], so that none depends on how long another takes. */
function advance(going: Tensor, current: Tensor, next: Tensor): { next: Tensor; done: Tensor } {
  return { next: going.select(next, current), done: going.sum().equal(0) };
}
