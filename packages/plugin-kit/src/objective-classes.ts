/** What only an objective that classifies must do. */
import type { Objective } from "@quantab/core";
import { gradients, tensor } from "@quantab/tensor";
import { type Claims, demand, demandShape } from "./check.js";
import { answersOf, demandAllFinite, lossOf, makeBatch } from "./objective-batch.js";
import { valuesOf } from "./values.js";

const CLASS_COUNTS = [2, 5];
/** Steps down the loss's gradient, each of which moves a row's outputs by `length`. */
const DESCENT = { steps: 12, length: 0.25 };

export const classClaims: Claims<Objective> = {
  "declares only what classes use"(objective) {
    const { outputs } = objective;
    const rule = "`outputs` counts the head's outputs for each class, and must be a whole number from 1";
    demand(Number.isInteger(outputs) && outputs >= 1, `${rule}, not ${outputs}.`);
    for (const name of ["scaling", "encode", "distribution", "noiseVariance"] as const) {
      demand(!objective[name], `An objective that classifies has no use for \`${name}\`. Take it out.`);
    }
  },

  "keeps the axes of members, rows and classes"(objective) {
    for (const members of [1, 3]) {
      for (const classes of CLASS_COUNTS) {
        const batch = makeBatch(objective, { members, classes });
        demandShape("The loss", lossOf(objective, batch), batch.target.shape, [members]);
        demandShape(
          "The result of predict",
          answersOf(objective, batch).tensors.predict,
          batch.encoded.shape,
        );
      }
    }
  },

  "predicts probabilities"(objective) {
    for (const classes of CLASS_COUNTS) {
      const { predict } = answersOf(objective, makeBatch(objective, { classes })).tensors;
      const [[least], [gap]] = valuesOf([predict.min(), predict.sum(-1).sub(1).abs().max()], "float64");
      demand(
        least >= 0 && gap < 1e-6,
        "The result of predict must be at least 0, and sum to 1 over the classes.",
      );
    }
  },

  "has a loss that falls towards the right class"(objective) {
    for (const classes of CLASS_COUNTS) {
      const batch = makeBatch(objective, { classes });
      let output = batch.output.mul(0.1);
      for (let step = 0; step < DESCENT.steps; step++) {
        const [slopes] = gradients(lossOf(objective, batch, { output }).sum(), [output]);
        const size = slopes.square().sum(-1, true).sqrt().maximum(1e-12);
        output = tensor(
          valuesOf([output.sub(slopes.div(size).mul(DESCENT.length))], "float64")[0],
          output.shape,
        );
      }
      const { predict } = answersOf(objective, { ...batch, output }).tensors;
      // The right class is lowered by 2, so that the greatest is the likeliest wrong one.
      const leads = predict
        .mul(batch.encoded)
        .sum(-1)
        .sub(predict.sub(batch.encoded.mul(2)).max(-1));
      demand(
        valuesOf([leads.min()], "float64")[0][0] > 0,
        "Outputs that follow the loss downhill do not make the right class the likeliest. Look for a wrong sign, " +
          "a stopped gradient, or a `predict` that reads the outputs otherwise than `loss` does.",
      );
    }
  },

  "stays finite on extreme outputs"(objective) {
    for (const classes of CLASS_COUNTS) {
      const batch = makeBatch(objective, { classes });
      const advice = "Probabilities round to 0 and 1. Use logSoftmax, and guard each power of 1 − p.";
      for (const scale of [30, 1e4]) {
        demandAllFinite(objective, { ...batch, output: batch.output.mul(scale) }, advice);
      }
    }
  },

  "stays finite when all rows are of one class"(objective) {
    const batch = makeBatch(objective, { targets: new Float64Array(100).fill(1) });
    demandAllFinite(objective, batch, "Guard each division by a class's count.");
  },
};
