/** Turns a time limit into a recipe. */
import { isQuantabError } from "@quantab/core";
import type { Family } from "@quantab/foundation/internal";
import { LARGEST_POOL, type Recipe } from "../options.js";
import type { Forecast } from "./forecast.js";

/** The share of the time that the longest case may take, since a forecast can be low. */
const SAFE_SHARE = 0.8;
/** The paper finds no gain beyond this many. */
const MOST_VIEWS = 32;

/**
 * The first recipe that fits, in the order of the gains that the paper found on TabPFN-3. Each is then checked on
 * held-out rows: the adapter against the pretrained weights, and the pool against the default member.
 */
export function chooseRecipe(family: Family, asked: Recipe, forecast: Forecast, seconds: number): Recipe {
  const ladder: Partial<Recipe>[] = [
    ...[LARGEST_POOL, 32, 16, 8].flatMap((pool): Partial<Recipe>[] => [
      { pool, adapt: "diagscale" },
      { pool },
    ]),
    { adapt: "diagscale" },
    { views: Math.max(MOST_VIEWS, family.defaultViews) },
  ];
  const fits = (recipe: Recipe): boolean => {
    try {
      return forecast(recipe)[1] <= SAFE_SHARE * seconds;
    } catch (error) {
      if (isQuantabError(error) && error.code === "out_of_memory") return false;
      throw error;
    }
  };
  return (seconds > 0 ? ladder : []).map((rung) => ({ ...asked, ...rung })).find(fits) ?? asked;
}

export function describeRecipe({ views, adapt, pool, reducer, context, expand }: Recipe): string {
  const parts = [
    adapt !== "none" && `${adapt} adaptation`,
    pool > 0 && `a pool of ${pool} with the ${reducer} reducer`,
    context !== "full" && `${context} contexts`,
    expand !== "none" && `an expansion by ${expand === "learned" ? "learned rows" : expand}`,
    `${views} ${views === 1 ? "view" : "views"}`,
  ];
  return parts.filter(Boolean).join(", ");
}
