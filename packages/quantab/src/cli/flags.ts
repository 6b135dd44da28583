/** The flags that several commands share. This file is read for `--help`, so it imports only the parser. */
import { type Command, InvalidArgumentError } from "commander";

export interface PluginFlags {
  readonly plugin?: readonly string[];
}

export interface ModelFlags extends PluginFlags {
  readonly checkpoint?: string;
  readonly textModel?: string;
  readonly engine?: string;
  readonly threads?: number;
}

export interface TableFlags {
  readonly sheet?: string;
  readonly encoding?: string;
}

export interface FitFlags extends ModelFlags, TableFlags {
  readonly target: string;
  readonly out: string;
  readonly val?: string;
  readonly preset?: string;
  readonly config?: string;
  readonly backbone?: string;
  readonly objective?: string;
  readonly optimizer?: string;
  readonly seed?: number;
  readonly timeLimit?: number;
  readonly categorical?: readonly string[];
  readonly text?: readonly string[];
  readonly words?: boolean;
  readonly numeric?: readonly string[];
  readonly dates?: readonly string[];
  readonly ignore?: readonly string[];
  readonly increasing?: readonly string[];
  readonly decreasing?: readonly string[];
  readonly gaps?: readonly string[];
  readonly weight?: string;
  readonly time?: string;
  readonly group?: string;
  readonly task?: string;
  readonly metric?: string;
  readonly refit?: boolean;
  readonly precision?: string;
  readonly views?: number;
  readonly adapt?: string;
  readonly pool?: number;
  readonly reducer?: string;
  readonly selection?: string;
  readonly context?: string;
  readonly contextRows?: number;
  readonly columns?: number;
}

function numberThat(expected: string, allows: (value: number) => boolean): (text: string) => number {
  return (text) => {
    if (text.trim() !== "" && allows(Number(text))) return Number(text);
    throw new InvalidArgumentError(`It must be ${expected}.`);
  };
}

export const whole = numberThat("a whole number", Number.isSafeInteger);
export const count = numberThat(
  "a whole number from 1 up",
  (value) => Number.isSafeInteger(value) && value > 0,
);
const seconds = numberThat("a positive number of seconds", (value) => value > 0 && value < Infinity);
const isLevel = (value: number): boolean => value > 0 && value < 1;
export const level = numberThat("one level strictly between 0 and 1, such as 0.9", isLevel);

export function levels(text: string): number[] {
  return text.split(",").map(numberThat("levels strictly between 0 and 1, such as 0.05,0.95", isLevel));
}

/** Names between commas; the flag may be repeated. */
export function names(text: string, earlier: readonly string[] = []): string[] {
  return [...earlier, ...text.split(",").filter((name) => name.trim() !== "")];
}

export function addPluginFlag(command: Command): Command {
  const append = (module: string, earlier: readonly string[] = []): string[] => [...earlier, module];
  return command.option(
    "--plugin <module>",
    "load the plugins that a file or package exports; repeatable",
    append,
  );
}

function addEngineFlags(command: Command): Command {
  return command
    .option("--engine <name>", "where to compute (default: the fastest that loads)")
    .option("--threads <n>", "how many threads to use (default: all)", count)
    .option("--checkpoint <file>", "a foundation model's weights")
    .option(
      "--text-model <name>",
      "a pretrained model that embeds text, from the Hugging Face hub or a folder",
    );
}

/** {@link TableFlags}, for every command that reads a table. */
export function addTableFlags(command: Command): Command {
  return command
    .option("--sheet <name>", "the sheet of a workbook (default: the fullest that is visible)")
    .option("--encoding <name>", "of CSV or JSON, such as windows-1250 (default: told from the bytes)");
}

const TABLE = "a CSV, TSV, JSON, JSON Lines, Parquet or xlsx file, or - for standard input";

/** The arguments MODEL and DATA, {@link TableFlags} and {@link ModelFlags}. */
export function addModelFlags(command: Command): Command {
  return addEngineFlags(addTableFlags(command.argument("<model>", "a model file").argument("<data>", TABLE)));
}

/** The argument DATA, and {@link FitFlags}. */
export function addFitFlags(command: Command): Command {
  command
    .argument("<data>", TABLE)
    .requiredOption("--target <column>", "the column to predict")
    .requiredOption("--out <model>", "the model file to write")
    .option("--val <file>", "rows for stopping, selecting and calibrating (default: hold out folds)")
    .option("--preset <name>", "fast, default, best, or paper for the published protocol")
    .option(
      "--metric <name>",
      "what to do well by: rmse (default), mae, mape, rmsle, poisson or tweedie; for classes log-loss (default), brier, auc, accuracy, balanced-accuracy or f1",
    )
    .option("--time-limit <seconds>", "end by then, with the best model so far", seconds)
    .option("--categorical <a,b>", "columns that are categories, whatever they look like", names)
    .option("--text <a,b>", "columns that are text, whatever they look like", names)
    .option("--no-words", "read phrases as plain labels, unless --text names them, so that the model exports")
    .option("--numeric <a,b>", "columns that must be numbers, even if they look like codes", names)
    .option("--dates <a,b>", "columns that must be dates, even if written as 20240325", names)
    .option("--ignore <a,b>", "columns that are no features", names)
    .option("--increasing <a,b>", "the prediction never falls as one of these columns grows", names)
    .option("--decreasing <a,b>", "the prediction never rises as one of these columns grows", names)
    .option("--gaps <a,b>", "further spellings of a gap, such as -999", names)
    .option("--weight <column>", "how much each row counts")
    .option("--time <column>", "hold out the latest rows by this column")
    .option("--group <column>", "hold out whole groups by this column")
    .option("--refit", "let the selected members learn again from all rows (default with --time)")
    .option("--no-refit", "keep them as they were judged (default with --val)")
    .option(
      "--precision <name>",
      "float32, or mixed: bfloat16 products where they are faster (default outside paper)",
    )
    .option("--seed <n>", "decides every draw (default: 0)", whole)
    .option(
      "--config <file>",
      "JSON with any of preset, backbone, objective, optimizer, training, members, refit, precision and seed",
    )
    .option("--backbone <name>", "train this one model in place of the preset's pack")
    .option("--objective <name>", "the loss; `quantab list` names them")
    .option("--optimizer <name>", "muon or adamw")
    .option("--task <name>", "regression or classification (default: regression if the target is numbers)");
  return addEngineFlags(addTableFlags(command))
    .optionsGroup("With a foundation backbone:")
    .option("--views <n>", "how many orders and scalings of the table to average", count)
    .option("--adapt <kind>", "train diagscale, softscale, lora, ia3 or full on the table")
    .option("--pool <n>", "how many preprocessings compete, at most 96", count)
    .option("--reducer <name>", "weigh the pool by greedy, best or uniform (default: greedy, if it gains)")
    .option("--selection <rows>", "weigh it on folds, or on a holdout that no adapter has seen")
    .option("--context <kind>", "full, attention to retrieve rows, or random as its control")
    .option("--context-rows <n>", "the most rows in a retrieved context", count)
    .option("--columns <n>", "keep only this many columns, the most telling", count)
    .optionsGroup("Options:");
}
