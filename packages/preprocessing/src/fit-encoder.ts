/** Fits an encoder by one of the recipes. */
import type { Inputs, Stored, Table } from "@quantab/core";
import { encodeColumns, storeFeatures } from "./encode.js";
import { paperFeatures } from "./paper-recipe.js";
import { practicalFeatures } from "./practical-recipe.js";
import { fitText } from "./text/columns.js";
import { treeFeatures } from "./trees-recipe.js";

/** The principal components that all of a table's text gives. */
const TEXT_COMPONENTS = 24;

/** How columns become inputs. */
export type EncoderOptions =
  | {
      /** The paper's preprocessing: noisy quantile normalisation, and a code for every level. */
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
      /** How many of a category's levels keep a code of their own. Default 32. */
      readonly maxLevels?: number;
    }
  | {
      /** For trees: numbers in their own order with gaps as NaN, calendar parts, codes and target means. */
      readonly recipe: "trees";
      /** How many of a category's levels keep a code of their own. */
      readonly maxLevels: number;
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
  const { text, table: features } = fitText({ table, targets }, classes, TEXT_COMPONENTS);
  const fitted =
    options.recipe === "paper"
      ? paperFeatures(features, options.binaryAsCategory ?? false)
      : options.recipe === "trees"
        ? treeFeatures(features, targets, options.maxLevels, classes)
        : practicalFeatures(
            features,
            targets,
            options.numeric ?? "quantile",
            options.maxLevels ?? 32,
            classes,
          );
  const encoder = storeFeatures(fitted, text);
  const inputs = encodeColumns(features, encoder);
  for (const [place, feature] of fitted.filter(({ cardinality }) => cardinality === 0).entries()) {
    feature.inTraining?.forEach((value, row) => {
      inputs.numeric[row * inputs.numericCount + place] = value;
    });
  }
  return { encoder, inputs };
}
