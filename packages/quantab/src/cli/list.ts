import {
  describeOption,
  type Options,
  type PluginDefinition,
  type PluginKind,
  type SearchSpace,
  unknownName,
} from "@quantab/core";
import { describeSearch, flawOfSearch } from "@quantab/core/internal";
import { TRAINING_OPTIONS } from "@quantab/training";
import { ENGINE_NAMES } from "../engines.js";
import { withBuiltIns } from "../registry.js";
import type { PluginFlags } from "./flags.js";
import { loadPlugins } from "./plugins.js";
import { print, printJson } from "./print.js";

export async function runList(
  name: string | undefined,
  flags: PluginFlags & { readonly json?: boolean },
): Promise<void> {
  const all = withBuiltIns(await loadPlugins(flags.plugin)).map(({ definition }) => definition);
  const of = (...kinds: PluginKind[]): PluginDefinition[] => {
    const own = all.filter(({ kind }) => kinds.includes(kind));
    return [...new Map(own.map((definition) => [definition.name, definition])).values()];
  };
  const groups = {
    objectives: of("objective"),
    backbones: of("backbone", "estimator"),
    optimizers: of("optimizer"),
  };
  if (flags.json) {
    const names = Object.entries(groups).map(([title, group]) => [title, group.map((each) => each.name)]);
    return printJson({ ...Object.fromEntries(names), engines: ENGINE_NAMES });
  }
  if (name !== undefined) {
    const found = all.findLast((definition) => definition.name === name);
    if (!found) throw unknownName("plugin", name, [...new Set(all.map((definition) => definition.name))]);
    return print(...describePlugin(found));
  }
  for (const [title, group] of Object.entries({ ...groups, "dataset loaders": of("loader") })) {
    print(title.toUpperCase(), ...group.flatMap(describePlugin), "");
  }
  print("TRAINING", ...describeOptions(TRAINING_OPTIONS), "", "ENGINES", `  ${ENGINE_NAMES.join(", ")}`);
}

function describePlugin({ name, description, options, hints }: PluginDefinition): string[] {
  const hinted = Object.entries(hints).flatMap(([partner, each]) =>
    Object.entries(each).map(([option, hint]) => {
      const value = hint.default === undefined ? "" : ` = ${JSON.stringify(hint.default)}`;
      return `      With it, ${partner}.${option}${value}.${hint.search === null ? " Not tuned." : tuning(hint.search)}`;
    }),
  );
  return [`  ${name}: ${description}`, ...describeOptions(options), ...hinted];
}

function describeOptions(options: Options): string[] {
  return Object.entries(options).map(
    ([name, option]) =>
      `      ${name} = ${JSON.stringify(option.default)} (${describeOption(option)}). ${option.description}${tuning(option.search)}`,
  );
}

function tuning(search: SearchSpace | undefined): string {
  if (!search) return "";
  const flaw = flawOfSearch(search);
  return flaw ? ` Its search space is wrong. ${flaw}` : ` Tuned ${describeSearch(search)}.`;
}
