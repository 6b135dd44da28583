/** What `fit` can be told, and the check of it. */
import {
  type HasDefinition,
  isPlugin,
  type PluginSpec,
  type Progress,
  type Table,
  type Task,
  UsageError,
  unknownName,
} from "@quantab/core";
import type { Rows } from "@quantab/model";
import type { Engine } from "@quantab/tensor/internal";
import type { TrainingOptions } from "@quantab/training";

/** A plugin by name, as `{ name, ...options }`, or the plugin or its factory itself. */
export type PluginChoice = string | PluginSpec | HasDefinition;

/** The names of the presets. */
export type PresetName = "fast" | "default" | "best" | "paper";

/** What decides the model: the part of the options that a configuration file holds. */
export interface Configuration {
  /** How much time to spend, or "paper" for the published protocol with nothing added. Default "default". */
  readonly preset?: PresetName;
  /** Replaces the preset's pack with this one model: a trained backbone or a foundation model. */
  readonly backbone?: PluginChoice;
  /** The loss of every network. */
  readonly objective?: PluginChoice;
  /** The update rule of every network. */
  readonly optimizer?: PluginChoice;
  /** The options of the training loop. */
  readonly training?: Partial<TrainingOptions>;
  /** Decides every draw. Default 0. */
  readonly seed?: number;
}

/** What `fit` can be told. `Source` is what a table can be given as. */
export interface FitOptions<Source = string | Rows> extends Configuration {
  /** The column to predict. */
  readonly target: string;
  /** Rows for stopping, selecting and calibrating. Without them, rows of the table are held out. */
  readonly validation?: Source;
  /** Columns that are categories, whatever they look like. */
  readonly categorical?: readonly string[];
  /** Columns that are no features. */
  readonly ignore?: readonly string[];
  /** Further spellings of a gap, such as "-999". The model stores them. */
  readonly gaps?: readonly string[];
  /** The sheet to read from a workbook, for validation too. By default, the fullest one that is visible. */
  readonly sheet?: string;
  /** The encoding of a CSV or JSON file, such as "windows-1250". By default, the bytes tell it. */
  readonly encoding?: string;
  /** A column that says how much each row counts. It is no feature. */
  readonly weight?: string;
  /** A column of times: the latest rows are held out. It stays a feature, unless ignored. */
  readonly time?: string;
  /** A column of groups: whole groups are held out. It is no feature. */
  readonly group?: string;
  /** Classification needs a foundation backbone. Default "regression". */
  readonly task?: Task;
  /** Plugins that the names above may refer to, beside the built-in ones. */
  readonly plugins?: readonly HasDefinition[];
  /** Where to train. By default, the fastest engine that loads. */
  readonly engine?: string | Engine;
  /** By default, as many as the process may use. The model does not depend on it. */
  readonly threads?: number;
  /** Ends the fit after about this long, with the best model so far. */
  readonly timeLimitMs?: number;
  /** Ends the fit with the best model so far. If training has not begun, `fit` rejects with its reason. */
  readonly signal?: AbortSignal;
  /** Called after each epoch, and when a phase begins. */
  readonly onProgress?: (progress: Progress) => void;
  /** @internal Awaited after each epoch of each network, with a way to predict with its current weights. */
  readonly onEpoch?: (predict: (rows: Table) => Promise<Float64Array>) => Promise<void>;
}

type Rule = readonly [expected: string, allows: (value: unknown) => boolean];

const isObject = (value: unknown): boolean => typeof value === "object" && value !== null;
const isText = (value: unknown): boolean => typeof value === "string";
const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every(isText);
const COLUMN: Rule = ["a column's name", isText];
const COLUMNS: Rule = ["a list of column names", isTexts];
const FUNCTION: Rule = ["a function", (value) => typeof value === "function"];
const PLUGIN: Rule = [
  'a name, or an object with a "name" and options',
  (value) => isText(value) || isPlugin(value) || isText((value as PluginSpec | null)?.name),
];

const CONFIGURATION: Record<keyof Configuration, Rule> = {
  preset: ["a preset's name", isText],
  backbone: PLUGIN,
  objective: PLUGIN,
  optimizer: PLUGIN,
  training: ["an object of training options", isObject],
  seed: ["a whole number", Number.isSafeInteger],
};

const OPTIONS: Record<keyof FitOptions, Rule> = {
  target: COLUMN,
  ...CONFIGURATION,
  validation: ["a path or an array of rows", (value) => isText(value) || isObject(value)],
  categorical: COLUMNS,
  ignore: COLUMNS,
  gaps: ['a list of texts, such as ["-999"]', isTexts],
  sheet: ["a sheet's name", isText],
  encoding: ["an encoding's name", isText],
  weight: COLUMN,
  time: COLUMN,
  group: COLUMN,
  task: ['"regression" or "classification"', (value) => value === "regression" || value === "classification"],
  plugins: ["a list of plugins", (value) => Array.isArray(value) && value.every(isPlugin)],
  engine: ["an engine or its name", (value) => isText(value) || isObject(value)],
  threads: [
    "a whole number from 1 to 1024",
    (value) => Number.isInteger(value) && Number(value) >= 1 && Number(value) <= 1024,
  ],
  timeLimitMs: ["a positive number", (value) => typeof value === "number" && value > 0],
  signal: ["an AbortSignal", (value) => isObject(value) && "aborted" in (value as object)],
  onProgress: FUNCTION,
  onEpoch: FUNCTION,
};

function check(what: string, rules: Record<string, Rule>, given: unknown): void {
  if (!isObject(given) || Array.isArray(given)) {
    throw new UsageError(`The ${what}s must be an object.`, { code: "bad_option" });
  }
  for (const [name, value] of Object.entries(given as object)) {
    if (!Object.hasOwn(rules, name))
      throw unknownName(
        what,
        name,
        Object.keys(rules).filter((known) => known !== "onEpoch"),
      );
    const [expected, allows] = rules[name];
    if (value === undefined || allows(value)) continue;
    const shown = isObject(value) || isText(value) ? JSON.stringify(value).slice(0, 80) : String(value);
    throw new UsageError(`The ${what} "${name}" must be ${expected}, not ${shown}.`, {
      code: "bad_option",
      option: name,
    });
  }
}

export function checkConfiguration(given: unknown): Configuration {
  check("configuration key", CONFIGURATION, given);
  return given as Configuration;
}

export function checkOptions(given: FitOptions<unknown>): void {
  check("option", OPTIONS, given ?? {});
  if (given?.target === undefined) {
    throw new UsageError('Name the column to predict, as in fit(rows, { target: "price" }).', {
      code: "bad_option",
      option: "target",
    });
  }
}
