/** What all plugins share: a definition, a factory, and a spec from which one is rebuilt. */
import { UsageError, unknownName } from "./errors.js";
import {
  type OptionHints,
  type Options,
  type OptionValues,
  resolveOptions,
  type ValuesOf,
} from "./options.js";

/** The roles that a plugin can fill. */
export type PluginKind = "objective" | "backbone" | "optimizer" | "loader" | "estimator";

/** What a plugin's author writes. */
export interface PluginSource<O extends Options, Methods> {
  /** How users choose it: lower-case words joined by hyphens. */
  readonly name: string;
  /** One sentence, for `quantab list`. */
  readonly description: string;
  /** Raise it when results change, so that workers and resumed studies notice. Default "1". */
  readonly version?: string;
  /** Its options, with their defaults and search spaces. */
  readonly options?: O;
  /** For a backbone: the defaults and search spaces that suit it, for options of its partners. */
  readonly hints?: {
    readonly objective?: OptionHints;
    readonly optimizer?: OptionHints;
    readonly training?: OptionHints;
  };
  /** Builds the plugin from checked options. */
  create(options: ValuesOf<O>): Methods;
}

/** A plugin before its options are chosen. */
export interface PluginDefinition<Methods = unknown>
  extends Required<Omit<PluginSource<Options, Methods>, "create">> {
  /** The version of the contract that it was written against. */
  readonly contract: 1;
  /** The role that it fills. */
  readonly kind: PluginKind;
  /** Checks the options and builds the plugin. */
  create(options?: object): Plugin<Methods>;
}

/** A plugin with its options chosen. */
export type Plugin<Methods = unknown> = Methods & {
  /** The plugin's name. */
  readonly name: string;
  /** Every option's value, defaults included. */
  readonly options: OptionValues;
  /** The options that the caller set; a backbone's hints may fill the others. */
  readonly given: OptionValues;
  /** What it was made from. */
  readonly definition: PluginDefinition<Methods>;
};

/** What a plugin's module exports. Call it to choose options, or hand it over as it is. */
export interface PluginFactory<O extends Options, Methods> {
  (options?: Partial<ValuesOf<O>>): Plugin<Methods>;
  /** The name, options and constructor. */
  readonly definition: PluginDefinition<Methods>;
}

/** A factory or a plugin: either leads to the definition. */
export interface HasDefinition<Methods = unknown> {
  /** The name, options and constructor. */
  readonly definition: PluginDefinition<Methods>;
}

/** A plugin as data, the way that a configuration, a job or a model file holds it. */
export type PluginSpec = { readonly name: string } & OptionValues;

export function definePlugin<O extends Options, Methods>(
  kind: PluginKind,
  source: PluginSource<O, Methods>,
): PluginFactory<O, Methods> {
  const { name, description, version = "1", options = {} as O, hints = {} } = source;
  if (Object.hasOwn(options, "name")) {
    throw new UsageError(`The ${kind} "${name}" cannot have an option called "name".`, {
      code: "bad_plugin",
    });
  }
  const create = (given: object = {}): Plugin<Methods> => {
    const values = resolveOptions(name, options, given);
    return { ...source.create(values), name, options: values, given, definition } as Plugin<Methods>;
  };
  const definition = { contract: 1 as const, kind, name, description, version, options, hints, create };
  return Object.assign((given?: object) => create(given), { definition });
}

/** True for a factory or a plugin, even one made with another copy of this package. */
export function isPlugin(value: unknown): value is HasDefinition {
  return (value as HasDefinition | null | undefined)?.definition?.contract === 1;
}

/** The definition of one kind and name. A later entry hides an earlier one. */
export function findPlugin<Methods>(
  plugins: readonly HasDefinition[],
  kind: PluginKind,
  name: string,
): PluginDefinition<Methods> {
  const definitions = plugins.map((plugin) => plugin.definition).filter((entry) => entry.kind === kind);
  const found = definitions.findLast((entry) => entry.name === name);
  if (!found) throw unknownName(kind, name, [...new Set(definitions.map((entry) => entry.name))]);
  return found as PluginDefinition<Methods>;
}

/** All that is needed to rebuild the plugin. */
export function specOf(plugin: Plugin): PluginSpec {
  return { name: plugin.name, ...plugin.options };
}
