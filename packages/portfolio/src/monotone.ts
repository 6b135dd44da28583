/** Which members can promise that a prediction moves only one way in a column. */
import { adaqr, adaqrScaleReg } from "@quantab/adaqr";
import { mlp } from "@quantab/backbones";
import { type HasDefinition, listNames, UsageError } from "@quantab/core";
import { linear } from "@quantab/linear";
import { brier, crossEntropy, focal, huber, mae, mse, poisson, quantile, tweedie } from "@quantab/objectives";
import { trees } from "@quantab/trees";
import type { Chosen } from "./choices.js";

/** Every output of the MLP rises with such a column. These objectives make of them a point that rises with each. */
const MONOTONE: Record<"backbone" | "objective", readonly HasDefinition[]> = {
  backbone: [mlp, trees, linear],
  objective: [adaqr, adaqrScaleReg, mse, mae, huber, quantile, poisson, tweedie, crossEntropy, focal, brier],
};

/** By its definition, since an outside plugin may take a built-in one's name. */
export function isMonotone({ definition }: HasDefinition): boolean {
  return [...MONOTONE.backbone, ...MONOTONE.objective].some((known) => known.definition === definition);
}

/** Refuses whatever the user chose that cannot promise it. */
export function checkMonotone(chosen: Chosen): void {
  if (chosen.preset === "paper") {
    const message =
      'The preset "paper" is the published protocol, which has no increasing or decreasing columns. Choose another.';
    throw new UsageError(message, { code: "bad_option", option: "preset" });
  }
  for (const member of [chosen, ...(chosen.members ?? [])]) {
    if (member === "preset") continue;
    for (const option of ["backbone", "objective"] as const) {
      const plugin = option === "backbone" ? (member.estimator ?? member.backbone) : member.objective;
      if (!plugin || isMonotone(plugin)) continue;
      const names = MONOTONE[option].map(({ definition }) => definition.name);
      const message = `The ${option} "${plugin.name}" cannot promise that a column is increasing or decreasing. Choose among the built-in ${listNames(names)}.`;
      throw new UsageError(message, { code: "bad_option", option });
    }
  }
}
