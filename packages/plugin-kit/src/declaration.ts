/** What holds for a plugin of any kind. */
import {
  type HasDefinition,
  isPlugin,
  type Json,
  listNames,
  type Plugin,
  type PluginKind,
  type SearchSpace,
  UsageError,
} from "@quantab/core";
import { flawOfSearch } from "@quantab/core/internal";
import { type Claims, demand, demandSame } from "./check.js";

const OPTION_FIELDS = "type default description min max above below choices of search".split(" ");
const SEARCH_FIELDS = "kind low high step complement floor values when".split(" ");

/** A way to a new plugin, with the options of the given one, or for a factory with its defaults. */
export function builderOf<Methods>(given: HasDefinition<Methods>, kind: PluginKind): () => Plugin<Methods> {
  const definition = isPlugin(given) ? given.definition : undefined;
  if (definition?.kind !== kind) {
    const found = definition ? `the ${definition.kind} "${definition.name}"` : "no plugin";
    throw new UsageError(`These checks are for a plugin of the kind "${kind}", but were given ${found}.`, {
      code: "bad_plugin",
    });
  }
  return () =>
    typeof given === "function"
      ? (given as HasDefinition<Methods>).definition.create()
      : (given as Plugin<Methods>);
}

export const declarationClaims: Claims<Plugin> = {
  "has a name and descriptions for users"({ definition: { name, description, options } }) {
    demand(
      /^[a-z][a-z\d]*(-[a-z\d]+)*$/.test(name),
      `The name "${name}" must be lower-case words joined by hyphens.`,
    );
    demand(Boolean(description), "The plugin has no description. `quantab list` shows it.");
    for (const [key, option] of Object.entries(options)) {
      demand(
        Boolean(option.description),
        `The option "${key}" has no description. \`quantab list\` shows it.`,
      );
    }
  },

  "is rebuilt from its options as JSON"({ definition, options }) {
    const rebuilt = definition.create(JSON.parse(JSON.stringify(options)));
    demandSame(rebuilt.options, options, "The options change on their way through JSON.");
  },

  "declares its options in known words"({ definition }) {
    for (const [key, option] of Object.entries(definition.options)) {
      demandFields(`The option "${key}"`, option, OPTION_FIELDS);
      if (!option.search) continue;
      const [what, flaw] = [`The search space of "${key}"`, flawOfSearch(option.search)];
      demandFields(what, option.search, SEARCH_FIELDS);
      demand(!flaw, `${what} is wrong. ${flaw}`);
    }
  },

  "accepts the ends of its search spaces"({ definition }) {
    for (const [key, { search }] of Object.entries(definition.options)) {
      for (const value of search ? endsOf(search) : []) {
        try {
          definition.create({ [key]: value });
        } catch (error) {
          demand(false, `Tuning may set "${key}" to ${JSON.stringify(value)}. ${(error as Error).message}`);
        }
      }
    }
  },
};

function demandFields(what: string, given: object, known: readonly string[]): void {
  for (const field of Object.keys(given)) {
    demand(known.includes(field), `${what} has the field "${field}", which is none of ${listNames(known)}.`);
  }
}

function endsOf(search: SearchSpace): readonly Json[] {
  const unflagged = search.when ? [search.when.otherwise] : [];
  if (search.kind === "choice") return [...search.values, ...unflagged];
  const ends = [search.low, search.high];
  if (search.kind === "uniform") return [...ends, ...unflagged];
  const drawn = ends.map((end) => (search.complement ? 1 - end : end));
  return [...(search.floor ? drawn.map(Math.floor) : drawn), ...unflagged];
}
