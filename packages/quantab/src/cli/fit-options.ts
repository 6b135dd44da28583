/** From flags and a configuration file to `fit`'s options. Flags override the file. */
import { DataError, type PluginSpec, UsageError } from "@quantab/core";
import { readBytes } from "../files.js";
import { type Configuration, checkConfiguration, type FitOptions } from "../fit/options.js";
import type { FitFlags } from "./flags.js";
import { loadPlugins } from "./plugins.js";

/** Flags that set the backbone's option of the same name. */
const BACKBONE_FLAGS = [
  "checkpoint",
  "views",
  "adapt",
  "pool",
  "reducer",
  "selection",
  "context",
  "contextRows",
  "columns",
] as const;

export async function fitOptionsOf(flags: FitFlags): Promise<FitOptions> {
  const { target, val, categorical, ignore, weight, time, group, engine, threads, timeLimit } = flags;
  const file = flags.config === undefined ? {} : await readConfiguration(flags.config);
  let backbone = override(file.backbone, flags.backbone);
  for (const name of BACKBONE_FLAGS) {
    const value = flags[name];
    if (value === undefined) continue;
    const flag = name.replace(/[A-Z]/, (letter) => `-${letter.toLowerCase()}`);
    if (!backbone) {
      throw new UsageError(`--${flag} needs a foundation model, such as --backbone tabicl.`, {
        code: "bad_option",
      });
    }
    backbone = { ...backbone, [name]: value };
  }
  return {
    ...{ target, validation: val, categorical, ignore, weight, time, group, engine, threads, backbone },
    text: flags.text,
    // Commander makes it true by default, which a study would count as another setting than none.
    words: flags.words ? undefined : flags.words,
    numeric: flags.numeric,
    dates: flags.dates,
    textModel: flags.textModel,
    increasing: flags.increasing,
    decreasing: flags.decreasing,
    gaps: flags.gaps,
    sheet: flags.sheet,
    encoding: flags.encoding,
    objective: override(file.objective, flags.objective),
    optimizer: override(file.optimizer, flags.optimizer),
    training: file.training,
    members: flags.backbone === undefined ? file.members : undefined,
    preset: (flags.preset as Configuration["preset"]) ?? file.preset,
    refit: flags.refit ?? file.refit,
    precision: (flags.precision as Configuration["precision"]) ?? file.precision,
    seed: flags.seed ?? file.seed,
    metric: flags.metric as FitOptions["metric"],
    task: flags.task as FitOptions["task"],
    plugins: await loadPlugins(flags.plugin),
    // The limit counts from the start of the process.
    timeLimitMs: timeLimit && Math.max(1, timeLimit * 1000 - performance.now()),
  };
}

/** The file's options stay only if the flag names the same plugin. */
function override(inFile: Configuration["backbone"], name: string | undefined): PluginSpec | undefined {
  const spec = typeof inFile === "string" ? { name: inFile } : (inFile as PluginSpec | undefined);
  return name === undefined || name === spec?.name ? spec : { name };
}

async function readConfiguration(path: string): Promise<Configuration> {
  const text = new TextDecoder().decode(await readBytes(path, "configuration"));
  let json: unknown;
  try {
    json = JSON.parse(text);
  } catch (cause) {
    throw new DataError(`The configuration ${path} is not JSON. ${(cause as Error).message}.`, {
      code: "bad_config",
    });
  }
  return checkConfiguration(json);
}
