import { defineObjective } from "@quantab/core";
import { customGradient, type Tensor, tensor } from "@quantab/tensor";
import { createGrid, impliedVariance, narrow, quantilesOption } from "./grid.js";
import { energyTerm } from "./terms.js";

/** Where the smoothing swamps the noise, their difference is mostly error, and may be negative. */
const LEAST_NOISE_SHARE = 0.01;

/**
 * The paper's ablation of {@link adaqr} (section 5.2): σ is one constant, so the head holds only the quantiles,
 * and the loss leaves out the term in σ alone.
 *
 * The quantiles are those of the target plus N(0, σ²). So the noise's variance is the one that they imply
 * less σ², though at least 1% of it, and the distribution is narrowed to that.
 */
export const adaqrGlobalSigma = defineObjective({
  name: "adaqr-global-sigma",
  description: "AdaQR with the same smoothing for every row.",
  options: {
    quantiles: quantilesOption,
    sigma: {
      type: "number",
      default: 0.05,
      min: 1e-6,
      description: "The smoothing's deviation, in standard deviations of the target.",
      search: { kind: "log", low: 1e-4, high: 8 },
    },
  },
  create({ quantiles, sigma }) {
    const grid = createGrid(quantiles);
    const noiseShare = (output: Tensor): Tensor => {
      const smoothingShare = tensor(sigma * sigma).div(impliedVariance(output, grid));
      return tensor(1).sub(smoothingShare).maximum(LEAST_NOISE_SHARE);
    };
    return {
      outputs: quantiles,
      loss({ output, target }) {
        const { value, byQuantiles } = energyTerm(output, tensor(sigma), target.expand(-1), grid, 0);
        return customGradient(value, [output], (gradient) => [byQuantiles.mul(gradient)]).at(-1, 0);
      },
      predict: ({ output }) => output.mean(-1),
      distribution: ({ output }) => ({
        kind: "quantiles",
        levels: grid.levels,
        values: narrow(output, noiseShare(output).sqrt()),
      }),
      noiseVariance: ({ output }) => impliedVariance(output, grid).mul(noiseShare(output)).at(-1, 0),
    };
  },
});
