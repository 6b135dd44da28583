/** The networks of the presets' packs for classes, the most useful first. docs/accuracy.md has the method. */
import { crossEntropy } from "@quantab/objectives";
import { DESIGNS, type Design } from "./designs.js";

export const CLASS_DESIGNS: readonly Design[] = DESIGNS.map((design) => ({
  ...design,
  objective: crossEntropy,
  logarithm: false,
}));
