/** A plugin declares each option once, as data. Validation, help, tuning and the docs all read it. */
import { listNames, UsageError, unknownName } from "./errors.js";

/** What survives a model file or a queue. */
export type Json = null | boolean | number | string | readonly Json[] | { readonly [key: string]: Json };

/** Option values by name. */
export type OptionValues = Readonly<Record<string, Json>>;

/** Where tuning looks for an option's value. */
export type SearchSpace = (
  | {
      readonly kind: "uniform";
      /** The least draw. */
      readonly low: number;
      /** The greatest draw. */
      readonly high: number;
      /** Draws lie on a grid of this spacing, from `low`. */
      readonly step?: number;
    }
  | {
      readonly kind: "log";
      /** The least draw, above 0. Draws are uniform in their logarithm. */
      readonly low: number;
      /** The greatest draw. */
      readonly high: number;
      /** The value is 1 minus the draw. */
      readonly complement?: boolean;
      /** The value is rounded down. */
      readonly floor?: boolean;
    }
  | {
      readonly kind: "choice";
      /** One of these is drawn. */
      readonly values: readonly Json[];
    }
) & {
  /** Makes the draw depend on an on/off flag, which is tuned too. */
  readonly when?: {
    /** The option is drawn only when this flag is on. Options of one plugin that name the same flag share it. */
    readonly flag: string;
    /** Its value when the flag is off. */
    readonly otherwise: Json;
  };
};

/** The bounds of a number: `min` and `max` are allowed values, `above` and `below` are not. */
export interface Bounds {
  /** The least allowed value. */
  readonly min?: number;
  /** The greatest allowed value. */
  readonly max?: number;
  /** The value must be greater than this. */
  readonly above?: number;
  /** The value must be less than this. */
  readonly below?: number;
}

/** One option: its type, default and meaning, and its search space if it is tuned. */
export type Option = (
  | ({ readonly type: "number" | "integer"; readonly default: number } & Bounds)
  | { readonly type: "boolean"; readonly default: boolean }
  | { readonly type: "string"; readonly default: string; readonly choices?: readonly string[] }
  /** A list of records, each with the options in `of`. */
  | { readonly type: "list"; readonly default: readonly OptionValues[]; readonly of: Options }
) & {
  /** What it means, for `quantab list` and the reference. */
  readonly description: string;
  /** Where tuning looks. Without it, the option is not tuned. */
  readonly search?: SearchSpace;
};

/** A plugin's options by name. */
export type Options = Readonly<Record<string, Option>>;

/** The values that a declaration allows. */
export type ValuesOf<O extends Options> = {
  readonly [Name in keyof O]: O[Name] extends { type: "number" | "integer" }
    ? number
    : O[Name] extends { type: "boolean" }
      ? boolean
      : O[Name] extends { choices: readonly (infer Choice)[] }
        ? Choice
        : O[Name] extends { of: infer Item extends Options }
          ? readonly ValuesOf<Item>[]
          : string;
};

/** Checks `given` against the declaration and fills in the defaults. `owner` names the plugin in messages. */
export function resolveOptions<O extends Options>(owner: string, options: O, given: object): ValuesOf<O> {
  const values = new Map(Object.entries(given).filter(([, value]) => value !== undefined));
  for (const name of values.keys()) {
    if (!Object.hasOwn(options, name)) throw unknownName(`${owner} option`, name, Object.keys(options));
  }
  const resolved = Object.entries(options).map(([name, option]) => {
    const value: unknown = values.has(name) ? values.get(name) : option.default;
    if (!allows(option, value)) {
      const shown = typeof value === "number" ? value : JSON.stringify(value);
      throw new UsageError(`The ${owner} option "${name}" must be ${describeOption(option)}, not ${shown}.`, {
        code: "bad_option",
        option: name,
      });
    }
    if (option.type !== "list") return [name, value];
    return [name, (value as object[]).map((item) => resolveOptions(`${owner} ${name}`, option.of, item))];
  });
  return Object.fromEntries(resolved);
}

function allows(option: Option, value: unknown): boolean {
  switch (option.type) {
    case "boolean":
      return typeof value === "boolean";
    case "string":
      return typeof value === "string" && (option.choices?.includes(value) ?? true);
    case "list":
      return Array.isArray(value) && value.every((item) => typeof item === "object" && item !== null);
    default: {
      const { min = -Infinity, max = Infinity, above = -Infinity, below = Infinity } = option;
      if (typeof value !== "number" || (option.type === "integer" && !Number.isInteger(value))) return false;
      return value >= min && value <= max && value > above && value < below;
    }
  }
}

/** The allowed values, in words: "a number, above 0". */
export function describeOption(option: Option): string {
  switch (option.type) {
    case "boolean":
      return "true or false";
    case "string":
      return option.choices ? `one of ${listNames(option.choices)}` : "text";
    case "list":
      return `a list of {${Object.keys(option.of).join(", ")}}`;
    default: {
      const { min, max, above, below } = option;
      const bounds = Object.entries({ "at least": min, above, "at most": max, below })
        .filter(([, bound]) => bound !== undefined)
        .map(([words, bound]) => `, ${words} ${bound}`);
      return `a ${option.type === "integer" ? "whole " : ""}number${bounds.join("")}`;
    }
  }
}

/** Another default or search space for an option of a partner plugin. `search: null` takes it out of tuning. */
export type OptionHints = Readonly<
  Record<string, { readonly default?: Json; readonly search?: SearchSpace | null }>
>;

/** The declaration with the hints applied. A hint for an option that is not declared is passed over. */
export function applyHints(options: Options, hints: OptionHints = {}): Options {
  const hinted = Object.entries(options).map(([name, option]) => {
    const { search = option.search, ...rest } = hints[name] ?? {};
    return [name, { ...option, ...rest, search: search ?? undefined }];
  });
  return Object.fromEntries(hinted);
}
