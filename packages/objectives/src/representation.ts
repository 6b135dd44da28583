/** The squared error, with a term that makes distances between rows' features mirror those between targets. */
import { defineObjective, type LossContext, type ObjectiveMethods } from "@quantab/core";
import { oneHot, range, type Tensor, takeAlong } from "@quantab/tensor";
import { selfTransport } from "./transport.js";

/** All pairs among M rows of a batch. */
interface Pairs {
  /** ‖z_i − z_j‖, [K, M, M], where z is the head's input scaled to unit length. */
  readonly features: Tensor;
  /** |y_i − y_j|, [K, M, M]. */
  readonly targets: Tensor;
  /** The products of the rows' weights, [K, M, M]. */
  readonly weights: Tensor;
}

/** Draws `count` rows without replacement. */
function drawPairs({ features, target, weight, random }: LossContext<null>, count: number): Pairs {
  const chosen = random.uniform(target.shape).argsort().slice(-1, 0, count);
  const take = (values: Tensor): Tensor => (count < target.length(-1) ? takeAlong(values, chosen) : values);
  const [h, y, w] = [features, target.expand(-1), weight.expand(-1)].map(take);
  // Both floors lie under the root, whose slope at 0 is infinite.
  const z = h.div(h.square().sum(-1, true).maximum(1e-24).sqrt());
  const lengths = z.square().sum(-1, true);
  const squares = lengths.add(lengths.transpose()).sub(z.matmul(z.transpose()).mul(2));
  return {
    features: oneHot(range(count), count).select(0, squares.maximum(1e-12).sqrt()),
    targets: y.sub(y.transpose()).abs(),
    weights: w.mul(w.transpose()),
  };
}

/** The prediction is the mean of the outputs. `penalty` gives [K]; a batch of one row goes without it. */
function regularised(
  outputs: number,
  samples: number,
  penalty: (pairs: Pairs) => Tensor,
): ObjectiveMethods<null> {
  return {
    outputs,
    predict: ({ output }) => output.mean(-1),
    loss(context) {
      const { output, target, weight } = context;
      const squaredError = output.mean(-1).sub(target).square().mul(weight).mean(-1);
      const count = Math.min(samples, target.length(-1));
      return count < 2 ? squaredError : squaredError.add(penalty(drawPairs(context, count)));
    },
  };
}

/**
 * Ordinal entropy (Zhang et al., 2023) rewards features that lie far apart where the targets do. For M rows
 * drawn from the batch, with z the head's input scaled to unit length,
 *
 *     L = MSE − λ_d · mean_{i≠j} |y_i − y_j|·‖z_i − z_j‖
 *
 * The paper's text has a second term, for tightness. Its code gives that no weight, and we leave it out.
 * A pair counts by the product of its rows' weights.
 */
export const ordinalEntropy = defineObjective({
  name: "ordinal-entropy",
  description: "The squared error, with a reward for features that spread as the targets do.",
  options: {
    lambdaD: {
      type: "number",
      default: 0.001,
      min: 0,
      description: "The weight of the reward.",
      search: { kind: "log", low: 1e-5, high: 0.1 },
    },
    samples: {
      type: "integer",
      default: 110,
      min: 2,
      max: 4096,
      description: "The most rows of a batch that are paired.",
      search: { kind: "uniform", low: 10, high: 960, step: 50 },
    },
  },
  create: ({ lambdaD, samples }) =>
    regularised(1, samples, ({ features, targets, weights }) => {
      const count = features.length(-1);
      const spread = features.mul(targets).mul(weights).sum([1, 2]);
      return spread.mul(-lambdaD / (count * (count - 1)));
    }),
});

/**
 * The optimal-transport regulariser (Zhang et al., 2025). For M rows drawn from the batch, let V(C) be the
 * entropic cost of moving them onto one another under the distances C. With z as in {@link ordinalEntropy},
 *
 *     L = MSE + λ_ot · | V(|y_i − y_j|) − V(‖z_i − z_j‖) |
 *
 * This is the paper's code; the original method prices both plans at the features' distances. That code
 * differentiates through Sinkhorn's rounds, and we use the closed form that they converge to. Row weights
 * apply to the squared error alone.
 */
export const rotReg = defineObjective({
  name: "rot-reg",
  description: "The squared error, with an optimal-transport penalty that aligns features and targets.",
  options: {
    lambdaOt: {
      type: "number",
      default: 0.01,
      min: 0,
      description: "The weight of the penalty.",
      search: { kind: "log", low: 0.001, high: 100 },
    },
    samples: {
      type: "integer",
      default: 32,
      min: 2,
      max: 1024,
      description: "The most rows of a batch that are transported.",
      search: { kind: "uniform", low: 2, high: 192, step: 10 },
    },
    gamma: {
      type: "number",
      default: 1,
      min: 0.01,
      max: 100,
      description: "The entropic regularisation; the smaller, the nearer each row stays.",
      search: { kind: "log", low: 0.1, high: 100 },
    },
    outputs: {
      type: "integer",
      default: 8,
      min: 1,
      max: 4096,
      description: "How many outputs are averaged into the prediction.",
      search: { kind: "uniform", low: 2, high: 32, step: 2 },
    },
  },
  create: ({ lambdaOt, samples, gamma, outputs }) =>
    regularised(outputs, samples, ({ features, targets }) =>
      selfTransport(targets, gamma).sub(selfTransport(features, gamma)).abs().mul(lambdaOt),
    ),
});
