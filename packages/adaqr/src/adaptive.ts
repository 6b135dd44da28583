/** AdaQR with a smoothing scale for each row. The head holds Q quantiles and then the scale's logit. */
import {
  defineObjective,
  type ObjectiveMethods,
  type Option,
  type PredictContext,
  parameter,
} from "@quantab/core";
import { concat, customGradient, type Tensor } from "@quantab/tensor";
import { createGrid, narrow, quantilesOption } from "./grid.js";
import { addTerms, energyTerm, scaleTerm } from "./terms.js";

const FIRST_SIGMA = 0.5;
const LEAST_SIGMA = 1e-5;

const regularizerOption = {
  type: "number",
  default: 0.2,
  above: 0,
  below: 1,
  description: "r = 1 − λ√π. The nearer to 1, the more a noisy row's target is smoothed.",
  // The paper searches up to 1, where σ has no optimum.
  search: { kind: "uniform", low: 0.001, high: 0.999 },
} as const satisfies Option;

function adaptive(count: number, r: number, scaleWeight: number): ObjectiveMethods<null> {
  const grid = createGrid(count);
  const read = ({
    output,
    weights,
  }: PredictContext<null>): Record<"quantiles" | "logit" | "sigma", Tensor> => {
    const logit = output.slice(-1, count).add(weights.offset); // [K, B, 1]
    return { quantiles: output.slice(-1, 0, count), logit, sigma: logit.abs().add(LEAST_SIGMA) };
  };
  return {
    outputs: count + 1,
    parameters: ({ members }) => ({
      offset: parameter({ shape: [members, 1, 1], role: "frozen" }, FIRST_SIGMA),
    }),
    initialise: ({ shape, data }) => ({
      offset: Float32Array.from({ length: shape[0] }, (_, k) => FIRST_SIGMA - data[k * (count + 1) + count]),
    }),
    loss(context) {
      const { quantiles, logit, sigma } = read(context);
      const target = context.target.expand(-1);
      const energy = energyTerm(quantiles, sigma, target, grid, r);
      const { value, byQuantiles, bySigma } =
        scaleWeight > 0
          ? addTerms(energy, scaleTerm(quantiles, sigma, target, grid, r), scaleWeight)
          : energy;
      const backward = (gradient: Tensor): Tensor[] => [
        concat([byQuantiles.mul(gradient), bySigma.mul(logit.sign()).mul(gradient)], -1),
      ];
      return customGradient(value, [context.output], backward).at(-1, 0);
    },
    predict: (context) => read(context).quantiles.mean(-1),
    distribution: (context) => ({
      kind: "quantiles",
      levels: grid.levels,
      values: narrow(read(context).quantiles, Math.sqrt(1 - r * r)),
    }),
    noiseVariance(context) {
      const sigma = read(context).sigma.at(-1, 0);
      return sigma.square().mul((1 - r * r) / (r * r));
    },
  };
}

/**
 * Quantile regression against a target that is smoothed by N(0, σ²), with σ learnt for each row. Noisy rows are
 * smoothed more, and so overfit later. With d_i = q_i − y and z_i = d_i / σ, equation 1 of the paper is
 *
 *     ℓ = mean_i [ d_i·(2Φ(z_i) − 1) + 2σ·φ(z_i) − (2τ_i − 1)·q_i ] − r·σ/√π
 *
 * σ = |a + b₀| + 1e-5, where a is the head's last output and b₀ is frozen so that a + b₀ starts with mean 0.5.
 * The prediction is the quantiles' mean.
 *
 * Under Gaussian noise the optimum has a noise variance of σ²·(1 − r²)/r² (equation 3), and quantiles that
 * are too wide by 1/√(1 − r²), being those of the smoothed target. The distribution narrows them by that.
 *
 * @example await fit(rows, { target: "price", objective: adaqr({ regularizer: 0.5 }) });
 */
export const adaqr = defineObjective({
  name: "adaqr",
  description: "Quantile regression against a target that is smoothed more where it is noisier.",
  options: { quantiles: quantilesOption, regularizer: regularizerOption },
  create: ({ quantiles, regularizer }) => adaptive(quantiles, regularizer, 0),
});

/**
 * AdaQR† (Appendix G of the paper), made for RealMLP: {@link adaqr} with its two estimates of the noise's
 * deviation trained directly.
 *
 *     ℓ† = ℓ + (γ/2)·[ CRPS(N(q̄, s_q²), y) + CRPS(N(q̄, s_σ²), y) ]
 *
 * s_q is √(1 − r²) times the deviation that the quantiles imply, s_σ = σ·√(1 − r²)/r, and q̄ is a constant.
 */
export const adaqrScaleReg = defineObjective({
  name: "adaqr-scale-reg",
  description: "AdaQR with an added loss on its estimates of the noise.",
  options: {
    quantiles: quantilesOption,
    regularizer: regularizerOption,
    scaleWeight: {
      type: "number",
      default: 0.03,
      min: 0,
      description: "γ, the weight of the added loss.",
      search: { kind: "log", low: 0.001, high: 2 },
    },
  },
  create: ({ quantiles, regularizer, scaleWeight }) => adaptive(quantiles, regularizer, scaleWeight),
});
