/**
 * The training loop: one network or a pack of them, with any backbone, objective and optimizer.
 *
 * @module
 */
export type { Snapshot, Split } from "./contender.js";
export { trainNetwork } from "./network.js";
export { TRAINING_OPTIONS, type TrainingOptions } from "./options.js";
export { trainPack } from "./pack.js";
export { type Choices, packRecipes, resolveRecipe } from "./recipe.js";
export type { Outcome, Selected, TrainingResult, WatchedContext } from "./result.js";
export type { Examples, Recipe } from "./setup.js";
export { createTrainer, type RunContext, type Trainer } from "./trainer.js";
