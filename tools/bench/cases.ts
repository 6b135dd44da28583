/** What the benchmark trains. Both sides build their network from the same description. */

import type { Entry } from "../paper/entries.js";
import tuned from "../paper/tuned.json" with { type: "json" };

export interface Case {
  readonly name: string;
  /** How many times PyTorch's speed we aim for. */
  readonly target: number;
  /** How many steps are timed together. */
  readonly steps: number;
  /** The table: its numeric columns, and the levels of each categorical one. */
  readonly numeric: number;
  readonly cardinalities: readonly number[];
  readonly config: Entry["config"];
}

/** An MLP with AdaQR and gradient clipping. */
function perceptron(
  name: string,
  target: number,
  steps: number,
  sizes: readonly number[],
  dropout = 0,
): Case {
  const [batchSize, numeric, layers, width, quantiles] = sizes;
  const config = {
    preset: "paper",
    backbone: { name: "mlp", layers, width, dropout },
    objective: { name: "adaqr", quantiles, regularizer: 0.3 },
    optimizer: { name: name.includes("adamw") ? "adamw" : "muon" },
    training: { batchSize },
  } as const;
  return { name, target, steps, numeric, cardinalities: [], config };
}

/** The paper's tuned configuration for `diamonds`, on a table with the same columns. */
function onDiamonds(name: string, steps: number): Case {
  const matches = ({ dataset, config }: Entry): boolean =>
    dataset === "diamonds" && config.backbone.name === name;
  const { config } = (tuned as unknown as Entry[]).find(matches) as Entry;
  return { name, target: 2, steps, numeric: 6, cardinalities: [5, 7, 8], config };
}

export const CASES: readonly Case[] = [
  // Batch, inputs, layers, width, quantiles. The odd ones are there so that no kernel is tuned to a shape.
  perceptron("small-muon", 4, 100, [32, 8, 3, 128, 128]),
  perceptron("small-muon-odd", 4, 100, [40, 11, 3, 144, 96], 0.1),
  perceptron("medium-adamw", 3, 20, [256, 32, 3, 384, 384]),
  perceptron("medium-adamw-odd", 3, 20, [200, 21, 4, 336, 416], 0.1),
  perceptron("medium-muon", 2.5, 10, [256, 32, 3, 384, 384]),
  perceptron("medium-muon-odd", 2.5, 10, [300, 45, 2, 432, 288], 0.1),
  perceptron("wide-muon", 1.5, 2, [32, 8, 4, 784, 448]),
  onDiamonds("tabm", 1),
  onDiamonds("realmlp", 2),
];
