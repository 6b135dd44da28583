/** Fits an encoder by one of the recipes. */
import type { Inputs, Stored, Table } from "@quantab/core";
import { encodeColumns, storeFeatures } from "./encode.js";
import type { Feature } from "./features.js";
import { directionOf } from "./monotone.js";
import { paperFeatures } from "./paper-recipe.js";
import { findPlaces, withDiagonals } from "./places.js";
import { practicalFeatures } from "./practical-recipe.js";
import { fitComponents, fitText, placesOfLengths } from "./text/columns.js";
import { treeFeatures } from "./trees-recipe.js";

/** How columns become inputs. */
export type EncoderOptions =
  | {
      /** The paper's preprocessing: noisy quantile normalisation, a code for every level, and 32 numbers for a text. */
      readonly recipe: "paper";
      /** TabPack's rule: a numeric column with two values and no gap is a category. */
      readonly binaryAsCategory?: boolean;
    }
  | {
      /** The presets' preprocessing, which adds gap indicators, calendar features and target means. */
      readonly recipe: "practical";
      /**
       * Normal scores (the default); the median and interquartile range under a smooth clip; or the mean and
       * standard deviation under the same clip.
       */
      readonly numeric?: "quantile" | "robust" | "standard";
      /** The positions of columns that pass with time. A network sees them blurred, so that it learns a level and no day. */
      readonly clocks?: readonly number[];
      /** How many of a category's levels keep a code of their own. Default 32. */
      readonly maxLevels?: number;
    }
  | {
      /** For trees: numbers in their own order with gaps as NaN, calendar parts, codes and target means. */
      readonly recipe: "trees";
      /** How many of a category's levels keep a code of their own. */
      readonly maxLevels: number;
      /** Target means are taken of the logarithm of the target plus this. */
      readonly logShift?: number;
    };

/**
 * Fits an encoder to conformed training rows. Train on the `inputs` that it returns, not on `encode` of the same
 * rows: here a row's target means and text scores leave out that row's own target.
 * With `classes`, targets are positions among so many.
 */
export function fitEncoder(
  table: Table,
  targets: Float64Array,
  options: EncoderOptions,
  classes = 0,
): {
  /** For {@link encode}, and for the model file. */
  encoder: Stored;
  /** Of the training rows. */
  inputs: Inputs;
} {
  const isPaper = options.recipe === "paper";
  const { text, table: worded } = isPaper
    ? fitComponents(table, classes)
    : fitText({ table, targets }, classes);
  const isFree = (column: number): boolean => !directionOf(table.columns[column]);
  const places = isPaper ? [] : findPlaces(table).filter((place) => place.every(isFree));
  const features = withDiagonals(worded, places);
  // The paper has a text's components alone: no codes of whole texts, and no length.
  const unused =
    isPaper && text
      ? [...text.readers.map(({ column }) => column), ...placesOfLengths(table.columns.length, text)]
      : [];
  const fitted = featuresOf(features, targets, options, classes).filter(
    ({ column }) => !unused.includes(column),
  );
  const encoder = storeFeatures(fitted, text, places);
  const inputs = encodeColumns(features, encoder);
  const numbers = fitted.filter(({ cardinality }) => cardinality === 0);
  for (const [place, feature] of numbers.entries()) {
    feature.inTraining?.forEach((value, row) => {
      inputs.numeric[row * inputs.numericCount + place] = value;
    });
  }
  // A column with a direction gives one input that rises with it, and at most a mark for its gaps.
  const directions = numbers.map(({ rule, column }) =>
    rule === "gap" ? 0 : directionOf(features.columns[column]),
  );
  return { encoder, inputs: directions.some(Boolean) ? { ...inputs, directions } : inputs };
}

function featuresOf(
  table: Table,
  targets: Float64Array,
  options: EncoderOptions,
  classes: number,
): Feature[] {
  if (options.recipe === "paper") return paperFeatures(table, options.binaryAsCategory ?? false);
  if (options.recipe === "practical") {
    const { numeric = "quantile", maxLevels = 32, clocks } = options;
    return practicalFeatures(table, targets, numeric, maxLevels, classes, clocks);
  }
  const { logShift, maxLevels } = options;
  const averaged = logShift === undefined ? targets : targets.map((target) => Math.log(target + logShift));
  return treeFeatures(table, averaged, maxLevels, classes);
}
