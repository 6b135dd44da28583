/** Random designs, on which `best` spends what is left of a time limit. */
import type { Generator } from "@quantab/core";
import type { Design } from "./designs.js";
import type { EstimatorDesign } from "./estimator-designs.js";

function logUniform(generator: Generator, low: number, high: number): number {
  return Number(Math.exp(generator.uniform(Math.log(low), Math.log(high))).toPrecision(2));
}

function among<Item>(generator: Generator, items: readonly Item[]): Item {
  return items[generator.integer(items.length)];
}

/** One of the designs, wider or longer, and with other rates. */
export function drawNetwork(generator: Generator, designs: readonly Design[]): Design {
  const { backbone, optimizer, length = 1, ...rest } = among(generator, designs);
  const faster = logUniform(generator, 0.4, 2);
  return {
    ...rest,
    backbone: {
      ...backbone,
      width: backbone.width * among(generator, [1, 1.5, 2]),
      dropout: among(generator, [backbone.dropout ?? 0, 0.1, 0.3]),
    },
    optimizer: {
      lr: optimizer.lr * faster,
      muonLr: optimizer.muonLr && optimizer.muonLr * faster,
      weightDecay: optimizer.weightDecay * logUniform(generator, 0.3, 3),
    },
    length: length * logUniform(generator, 1, 3),
  };
}

export function drawTrees(generator: Generator, takesLogarithm: boolean): EstimatorDesign {
  const growth = among(generator, ["symmetric", "leafwise"] as const);
  const leaves = among(generator, [4, 8, 16, 32, 64, 128, 256]);
  const logarithm = takesLogarithm && generator.uniform() < 0.3;
  return {
    label: `${growth} trees of ${leaves} leaves${logarithm ? ", of the logarithm" : ""}`,
    logarithm,
    trees: {
      ...{ growth, leaves, lr: logUniform(generator, 0.02, 0.07), l2: logUniform(generator, 0.1, 20) },
      leafRows: growth === "leafwise" ? among(generator, [1, 3, 10, 30]) : 1,
      thresholds: among(generator, ["best", "best", "random"] as const),
      nodeShare: logUniform(generator, 0.15, 1),
      rowShare: logUniform(generator, 0.6, 1),
      maxLevels: among(generator, [4, 12, 31]),
      bins: among(generator, [63, 127, 255]),
    },
  };
}
