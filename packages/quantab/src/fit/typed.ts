/** What the compiler checks in a call of `fit`. A name that it cannot see, such as any `string`, is left to the run. */
import type { HasDefinition, OptionValues, Row } from "@quantab/core";
import type { MemberChoice } from "@quantab/portfolio";

/** The names of the built-in plugins. A test holds them to the registry. */
export const BUILT_IN = {
  backbone: ["mlp", "tabm", "realmlp", "tabpack", "trees", "linear", "tabicl", "tabpfn", "tabfm"],
  objective: [
    ...(["mse", "mae", "huber", "quantile", "nll", "beta-nll", "mdn", "gar-mae", "gar-mse"] as const),
    ...(["hard-binning", "soft-binning", "hl-gaussian", "joint-end-to-end", "softmax-mse"] as const),
    ...([
      "decoder-normalized",
      "decoder-unnormalized",
      "ordinal-entropy",
      "rot-reg",
      "poisson",
      "tweedie",
    ] as const),
    ...(["adaqr", "adaqr-scale-reg", "adaqr-global-sigma", "cross-entropy", "focal", "brier"] as const),
  ],
  optimizer: ["muon", "adamw"],
} as const;
type Kind = keyof typeof BUILT_IN;
type BuiltIn<Of extends Kind> = (typeof BUILT_IN)[Of][number];

/** A name as `nameKey` compares it: "Unit Price", "unit_price" and "unitPrice" agree. */
type Key<Name extends string> = Without<Without<Without<Lowercase<Name>, " ">, "_">, "-">;
type Without<Text, Sign extends string> = Text extends `${infer Head}${Sign}${infer Tail}`
  ? Without<`${Head}${Tail}`, Sign>
  : Text;

/** The keys of the columns that a row's fields give. A nested object gives such as "address.city". */
type ColumnKeys<Data, Field extends keyof Data = keyof Data> = Field extends string | number
  ? Key<`${Field}`> | (Data[Field] extends Scalar ? never : `${Key<`${Field}`> & string}.${string}`)
  : never;
type Scalar = string | number | boolean | bigint | Date | null | undefined;

/** Whether the type is wider than some literals, as `string` is. */
type IsWide<Name extends string> = Record<never, never> extends Record<Name, 0> ? true : false;

// `keyof` makes "any name" of the one and "no name" of the other. Unlike a plain conditional type, it
// goes by a type parameter's constraint, so that a generic caller compiles.
type Pass = Record<string, 0>;
type Fail = unknown;

type ColumnCheck<Data, Name extends string> = Name extends unknown
  ? IsWide<Name> extends true
    ? Pass
    : Key<Name> extends (Data extends unknown ? ColumnKeys<Data> : never)
      ? Pass
      : Fail
  : never;
type PluginCheck<Name extends string> =
  Name extends BuiltIn<Kind> ? Pass : IsWide<Name> extends true ? Pass : Fail;
type OutsideCheck<Plugins> = Plugins extends undefined ? Fail : Pass;

/** A field of the rows, or `Name` if that is another way to name one of their columns. */
type Column<Data, Name extends string> = (Name & keyof ColumnCheck<Data, Name>) | NoInfer<Fields<Data>>;
type Fields<Data> = (keyof Data & string) | (Data extends unknown ? keyof Data & string : never);

/** Any name if there are outside plugins or no literal is unknown. The template gathers the literals into `Name`. */
type PluginName<Of extends Kind, Name extends string, Plugins> =
  | (
      | (`${Name}` & keyof PluginCheck<Name>)
      | (string & (keyof PluginCheck<Name> | keyof OutsideCheck<Plugins>))
    )
  | BuiltIn<Of>;

interface Member<Name extends string, Plugins> extends Pick<MemberChoice, "training"> {
  readonly backbone?: Choice<PluginName<"backbone", Name, Plugins>>;
  readonly objective?: Choice<PluginName<"objective", Name, Plugins>>;
  readonly optimizer?: Choice<PluginName<"optimizer", Name, Plugins>>;
}
type Choice<Name> = Name | ({ readonly name: Name } & OptionValues) | HasDefinition;

/** The options that hold names. `Unused` columns are no features, `Used` ones are, and `Name` is the plugins'. */
export interface Names<
  Data,
  Target extends string,
  Unused extends string,
  Used extends string,
  Name extends string,
  Plugins,
> extends Member<Name, Plugins> {
  readonly target: Column<Data, Target>;
  readonly ignore?: readonly Column<Data, Unused>[];
  readonly weight?: Column<Data, Unused>;
  readonly group?: Column<Data, Unused>;
  readonly time?: Column<Data, Used>;
  readonly categorical?: readonly Column<Data, Used>[];
  readonly text?: readonly Column<Data, Used>[];
  readonly numeric?: readonly Column<Data, Used>[];
  readonly dates?: readonly Column<Data, Used>[];
  readonly increasing?: readonly Column<Data, Used>[];
  readonly decreasing?: readonly Column<Data, Used>[];
  readonly members?: readonly (Member<Name, Plugins> | "preset")[];
  readonly plugins?: Plugins;
}

/** The options, with their names checked. */
export type Checked<Given, Named> = Omit<Given, keyof Named> & Named;

/** The fields that a row may lack: those that are no features, and those that could be gaps in training. */
type Spare<Data, Unused extends string, Field extends keyof Data = keyof Data> = Field extends unknown
  ? [Extract<Key<Unused>, ColumnKeys<Data, Field>> | Extract<Data[Field], null | undefined>] extends [never]
    ? IsWide<Unused> extends true
      ? Field
      : never
    : Field
  : never;

/** The row that a model wants, if it learned from `Data` without the `Unused` columns. `null` is a gap. */
export type Features<Data, Unused extends string> = Data extends unknown
  ? Flat<
      { readonly [Field in Exclude<keyof Data, Spare<Data, Unused>>]: Data[Field] | null | undefined } & {
        readonly [Field in Spare<Data, Unused>]?: Data[Field] | null | undefined;
      }
    >
  : never;
/** One object in place of an intersection, so that a message shows the fields. */
type Flat<Parts> = { [Field in keyof Parts]: Parts[Field] } & {};

/**
 * `Open` for rows that are a `Row`, as those of a type alias or a literal are. Programs have always been free to
 * give their models any row, such as one without an identifier that `fit` dropped. An interface is no `Row`.
 */
export type IfOpen<Data, Open, Closed> = Data extends Row ? Open : unknown extends Data ? Open : Closed;
