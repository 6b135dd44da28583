/** What `fit` can be told, and the check of it. */
import {
  type HasDefinition,
  isPlugin,
  type Progress,
  type Table,
  type Task,
  UsageError,
  unknownName,
} from "@quantab/core";
import type { MetricName, Rows } from "@quantab/model";
import type { Configuration, MemberChoice } from "@quantab/portfolio";
import type { Engine } from "@quantab/tensor/internal";
import * as z from "zod/mini";

export type { Configuration };

/** What `fit` can be told. `Source` is what a table can be given as. */
export interface FitOptions<Source = string | Rows> extends Configuration {
  /** The column to predict. */
  readonly target: string;
  /** Rows for stopping, selecting and calibrating. Without them, rows of the table are held out. */
  readonly validation?: Source;
  /** Columns that are categories, whatever they look like. */
  readonly categorical?: readonly string[];
  /** Columns that are text, whatever they look like. */
  readonly text?: readonly string[];
  /** With false, only the columns in `text` have their words read, and other phrases are plain labels. ONNX needs that. */
  readonly words?: boolean;
  /** Columns that must be numbers, even if they look like codes or identifiers. */
  readonly numeric?: readonly string[];
  /** Columns that must be dates, even if they are written as 20240325. */
  readonly dates?: readonly string[];
  /** Embeds the text with this pretrained model too: a name on the Hugging Face hub, which is downloaded, or a folder. */
  readonly textModel?: string;
  /** Columns that are no features. */
  readonly ignore?: readonly string[];
  /** The prediction never falls as one of these columns grows. Of two classes, that is the second one's probability. */
  readonly increasing?: readonly string[];
  /** It never rises as one of these grows. */
  readonly decreasing?: readonly string[];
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
  /** By default, regression for a target of numbers and classification for any other. */
  readonly task?: Task;
  /** What stopping and selection minimise, and what the point prediction aims at. By default, "rmse" or "log-loss". */
  readonly metric?: MetricName;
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

/** What an option must be, in words and as a schema. */
type Rule = readonly [expected: string, schema: z.ZodMiniType];

const [text, texts, object] = [z.string(), z.array(z.string()), z.looseObject({})];
const COLUMN: Rule = ["a column's name", text];
const COLUMNS: Rule = ["a list of column names", texts];
const FUNCTION: Rule = ["a function", z.custom((value) => typeof value === "function")];
const PLUGIN: Rule = [
  'a name, or an object with a "name" and options',
  z.union([text, z.custom(isPlugin), z.looseObject({ name: text })]),
];

const MEMBER: Record<keyof MemberChoice, Rule> = {
  backbone: PLUGIN,
  objective: PLUGIN,
  optimizer: PLUGIN,
  training: ["an object of training options", object],
};

const CONFIGURATION: Record<keyof Configuration, Rule> = {
  preset: ["a preset's name", text],
  ...MEMBER,
  members: [
    'a list of 1 to 100 members, such as [{"backbone": "mlp"}, "preset"]',
    z.array(z.union([z.literal("preset"), object])).check(z.minLength(1), z.maxLength(100)),
  ],
  refit: ["true or false", z.boolean()],
  precision: ['"float32" or "mixed"', z.enum(["float32", "mixed"])],
  seed: ["a whole number", z.int()],
};

const OPTIONS: Record<keyof FitOptions, Rule> = {
  target: COLUMN,
  ...CONFIGURATION,
  validation: ["a path or an array of rows", z.union([text, z.custom(Array.isArray), object])],
  categorical: COLUMNS,
  text: COLUMNS,
  words: ["true or false", z.boolean()],
  numeric: COLUMNS,
  dates: COLUMNS,
  textModel: ["a text model's name or folder", text.check(z.minLength(1))],
  ignore: COLUMNS,
  increasing: COLUMNS,
  decreasing: COLUMNS,
  gaps: ['a list of texts, such as ["-999"]', texts],
  sheet: ["a sheet's name", text],
  encoding: ["an encoding's name", text],
  weight: COLUMN,
  time: COLUMN,
  group: COLUMN,
  task: ['"regression" or "classification"', z.enum(["regression", "classification"])],
  metric: ["a metric's name", text],
  plugins: ["a list of plugins", z.array(z.custom(isPlugin))],
  engine: ["an engine or its name", z.union([text, object])],
  threads: ["a whole number from 1 to 1024", z.int().check(z.minimum(1), z.maximum(1024))],
  timeLimitMs: ["a positive number", z.union([z.number().check(z.positive()), z.literal(Infinity)])],
  signal: ["an AbortSignal", z.object({ aborted: z.boolean() })],
  onProgress: FUNCTION,
  onEpoch: FUNCTION,
};

function check(what: string, rules: Record<string, Rule>, given: unknown): void {
  if (!object.safeParse(given).success) {
    throw new UsageError(`The ${what}s must be an object.`, { code: "bad_option" });
  }
  for (const [name, value] of Object.entries(given as object)) {
    if (!Object.hasOwn(rules, name))
      throw unknownName(
        what,
        name,
        Object.keys(rules).filter((known) => known !== "onEpoch"),
      );
    const [expected, schema] = rules[name];
    if (value === undefined || schema.safeParse(value).success) continue;
    const shown = ["object", "string"].includes(typeof value)
      ? JSON.stringify(value).slice(0, 80)
      : String(value);
    throw new UsageError(`The ${what} "${name}" must be ${expected}, not ${shown}.`, {
      code: "bad_option",
      option: name,
    });
  }
  for (const member of (given as Configuration).members ?? [])
    if (member !== "preset") check("member's key", MEMBER, member);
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
