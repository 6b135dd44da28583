import { composite } from "./control.js";
import type { Tensor } from "./tensor.js";

/** Jordan's quintic, which trades exact convergence for a steep rise of small singular values. */
const QUINTIC = { steps: 5, a: 3.4445, b: -4.775, c: 2.0315, epsilon: 1e-7 };

/**
 * Roughly orthogonalises each matrix of […, M, N]: its singular values end between about 0.5 and 1.5.
 * With X scaled to unit Frobenius norm and no taller than wide, five times:
 *
 *     A = X·Xᵀ,   X ← a·X + (b·A + c·A²)·X
 *
 * An engine's kernel may work in bfloat16, as Muon's authors do.
 */
export function newtonSchulz(matrices: Tensor): Tensor {
  const { steps, a, b, c, epsilon } = QUINTIC;
  const tall = matrices.length(-2) > matrices.length(-1);
  let x = tall ? matrices.transpose() : matrices;
  x = x.div(x.square().sum([-2, -1], true).sqrt().add(epsilon));
  for (let step = 0; step < steps; step++) {
    const gram = x.matmul(x.transpose());
    x = x.mul(a).add(gram.mul(b).add(gram.matmul(gram).mul(c)).matmul(x));
  }
  return composite("newtonSchulz", QUINTIC, [matrices], tall ? x.transpose() : x);
}
