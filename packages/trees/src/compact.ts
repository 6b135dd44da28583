/** Fitted trees in the form that takes the least room in a model file. */
import type { Stored } from "@quantab/core";
import { roundToStep } from "@quantab/core/internal";
import type { Forest } from "./forest.js";
import { readTrees, storeTrees } from "./stored.js";
import { tightenForks } from "./tight-forks.js";

/** What rounding may add to the spread's scores, which are about 1. */
const SPREAD_NOISE = 0.01;

/**
 * Rounds the leaves, which adds noise of at most about this deviation to a row's scores. All leaves of a forest have
 * one step, so none passes another, and monotone trees stay so.
 */
export function compactTrees(stored: Stored, noise: number): Stored {
  const { forest, spread, ...rest } = readTrees(stored);
  const trees = {
    ...rest,
    forest: rounded(forest, noise),
    spread: spread && { ...spread, forest: rounded(spread.forest, SPREAD_NOISE) },
  };
  return storeTrees(trees, ({ forks, ...others }) => ({ ...others, ...tightenForks(forks) }));
}

/** Each tree adds an error that is uniform within a step, so of variance step² / 12. */
function rounded(forest: Forest, noise: number): Forest {
  return { ...forest, values: roundToStep(forest.values, noise * Math.sqrt(12 / forest.sizes.length)) };
}
