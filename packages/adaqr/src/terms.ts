/**
 * The terms of AdaQR's loss, each with its derivatives in closed form. A training step reads only the
 * derivatives, which cost one erf and one exp for each quantile; the values are then dead code.
 *
 * Shapes: quantiles [K, B, Q]; the target, σ and each value [K, B, 1].
 */
import { normalCdf, normalDensity, type Tensor, tensor } from "@quantab/tensor";
import { type Grid, impliedVariance } from "./grid.js";

const INVERSE_ROOT_PI = 1 / Math.sqrt(Math.PI);
const LEAST_SCALE = 1e-6;

export interface Term {
  readonly value: Tensor;
  /** ∂value/∂q */
  readonly byQuantiles: Tensor;
  /** ∂value/∂σ */
  readonly bySigma: Tensor;
}

/** E|d + σ·ε| = d·(2Φ(d/σ) − 1) + 2σ·φ(d/σ) for a standard normal ε, and its derivatives. */
function smoothAbsolute(d: Tensor, sigma: Tensor): { value: Tensor; byD: Tensor; bySigma: Tensor } {
  const z = d.mul(tensor(1).div(sigma));
  const byD = normalCdf(z).mul(2).sub(1);
  const bySigma = normalDensity(z).mul(2);
  return { value: d.mul(byD).add(sigma.mul(bySigma)), byD, bySigma };
}

/** Equation 1 of the paper: mean_i [ E|q_i − y + σ·ε| − (2τ_i − 1)·q_i ] − r·σ/√π. */
export function energyTerm(quantiles: Tensor, sigma: Tensor, target: Tensor, grid: Grid, r: number): Term {
  const tilt = grid.levels.map((level) => 2 * level - 1);
  const distance = smoothAbsolute(quantiles.sub(target), sigma);
  const reward = r * INVERSE_ROOT_PI;
  return {
    value: distance.value.sub(quantiles.mul(tilt)).mean(-1, true).sub(sigma.mul(reward)),
    byQuantiles: distance.byD.sub(tilt).mul(1 / tilt.length),
    bySigma: distance.bySigma.mean(-1, true).sub(reward),
  };
}

/**
 * Appendix G of the paper: CRPS(N(q̄, s²), y), averaged over two estimates s of the noise's deviation, one from
 * the quantiles' spread and one from σ. The mean q̄ counts as a constant.
 */
export function scaleTerm(quantiles: Tensor, sigma: Tensor, target: Tensor, grid: Grid, r: number): Term {
  const centre = quantiles.mean(-1, true);
  const error = target.sub(centre.stopGradient());
  const halfCrps = (scale: Tensor): { value: Tensor; slope: Tensor } => {
    const floored = scale.maximum(LEAST_SCALE);
    const distance = smoothAbsolute(error, floored);
    return {
      value: distance.value.sub(floored.mul(INVERSE_ROOT_PI)).mul(0.5),
      slope: scale.greater(LEAST_SCALE).mul(distance.bySigma.sub(INVERSE_ROOT_PI)).mul(0.5),
    };
  };
  const c = Math.sqrt(1 - r * r);
  const spread = impliedVariance(quantiles, grid).sqrt();
  const fromSpread = halfCrps(spread.mul(c));
  const fromSigma = halfCrps(sigma.mul(c / r));
  const outwards = fromSpread.slope.mul(c / (grid.levels.length * grid.unitVariance)).div(spread);
  return {
    value: fromSpread.value.add(fromSigma.value),
    byQuantiles: quantiles.sub(centre).mul(outwards),
    bySigma: fromSigma.slope.mul(c / r),
  };
}

/** first + weight · second */
export function addTerms(first: Term, second: Term, weight: number): Term {
  return {
    value: first.value.add(second.value.mul(weight)),
    byQuantiles: first.byQuantiles.add(second.byQuantiles.mul(weight)),
    bySigma: first.bySigma.add(second.bySigma.mul(weight)),
  };
}
