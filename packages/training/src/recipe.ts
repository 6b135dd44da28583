/** From the plugins and options that a user chose to complete recipes. */
import {
  applyHints,
  type Backbone,
  type Generator,
  type Objective,
  type Optimizer,
  type OptionHints,
  type OptionValues,
  type Plugin,
  resolveOptions,
} from "@quantab/core";
import { TRAINING_OPTIONS, type TrainingOptions } from "./options.js";
import type { Recipe } from "./setup.js";

/** A recipe before the backbone's hints and the defaults fill it in. */
export interface Choices extends Omit<Recipe, "training"> {
  /** The loop's options that the user set. */
  readonly training?: Partial<TrainingOptions>;
}

/** Gives every option that the user left unset the default that suits the backbone. */
export function resolveRecipe({ backbone, objective, optimizer, training = {}, logShift }: Choices): Recipe {
  const { hints } = backbone.definition;
  return {
    backbone,
    objective: underlay(objective, defaultsOf(hints.objective)),
    optimizer: underlay(optimizer, defaultsOf(hints.optimizer)),
    training: resolveOptions(
      "training",
      applyHints(TRAINING_OPTIONS, hints.training),
      training,
    ) as TrainingOptions,
    logShift,
  };
}

/** A recipe for each member of the backbone's pack; for a backbone that is no pack, one. */
export function packRecipes(choices: Choices, generator: Generator): Recipe[] {
  const { backbone, objective, optimizer } = choices;
  if (!backbone.pack) return [resolveRecipe(choices)];
  return backbone.pack.members(generator).map((member) =>
    resolveRecipe({
      ...choices,
      backbone: backbone.definition.create({ ...backbone.given, ...member.backbone }) as Backbone,
      objective: underlay(objective, member.objective) as Objective,
      optimizer: underlay(optimizer, member.optimizer) as Optimizer,
    }),
  );
}

function defaultsOf(hints: OptionHints = {}): OptionValues {
  const entries = Object.entries(hints).filter(([, hint]) => hint.default !== undefined);
  return Object.fromEntries(entries.map(([name, hint]) => [name, hint.default ?? null]));
}

/** The plugin with `values` for those of its options that are not set yet. */
function underlay<Methods>(plugin: Plugin<Methods>, values: OptionValues = {}): Plugin<Methods> {
  const { definition, given } = plugin;
  const unset = Object.entries(values).filter(
    ([name]) => name in definition.options && given[name] === undefined,
  );
  return unset.length > 0 ? definition.create({ ...given, ...Object.fromEntries(unset) }) : plugin;
}
