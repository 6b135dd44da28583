import type { Options, ValuesOf } from "@quantab/core";

/** The options of the loop itself. A backbone's hints may change their defaults. */
export const TRAINING_OPTIONS = {
  batchSize: {
    type: "integer",
    default: 0,
    min: 0,
    description: "Rows in a step. With 0 it follows the table's size, from 32 to 1024.",
  },
  epochs: { type: "integer", default: 0, min: 0, description: "The most epochs. With 0 there is no limit." },
  earlyStopping: {
    type: "boolean",
    default: true,
    description: "Whether to stop once the validation error stalls. Either way, the best epoch is kept.",
  },
  patience: {
    type: "integer",
    default: 16,
    min: 1,
    description: "Epochs in a row without improvement after which training stops.",
  },
  clipNorm: {
    type: "number",
    default: 1,
    min: 0,
    description: "The gradient's greatest norm, or 0 for any.",
  },
  epochSteps: {
    type: "integer",
    default: 0,
    min: 0,
    description: "Makes an epoch this many full batches. With 0 it is one pass over the rows.",
  },
  averageSteps: {
    type: "number",
    default: 0,
    min: 0,
    description:
      "Predicts with the weights' moving average over about this many steps, or with 0 the latest.",
  },
  cooldown: {
    type: "number",
    default: 0,
    min: 0,
    max: 1,
    description:
      "The last share of `epochs` over which the learning rates and dropout fall in a line to zero.",
  },
} as const satisfies Options;

/** A value for each of {@link TRAINING_OPTIONS}. */
export type TrainingOptions = ValuesOf<typeof TRAINING_OPTIONS>;

/** The most training rows for each batch size, in Rudenko et al.'s protocol. */
const BATCH_SIZES = [
  [2800, 32],
  [4500, 64],
  [6400, 128],
  [32_000, 256],
  [108_000, 512],
];

/** The batch size that `options` mean for a table of `rows`. */
export function batchSizeFor({ batchSize }: TrainingOptions, rows: number): number {
  return Math.min(rows, batchSize || (BATCH_SIZES.find(([most]) => rows <= most)?.[1] ?? 1024));
}
