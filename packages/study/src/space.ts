/** From what a configuration's plugins declare to one search space, and from its draws back to a configuration. */
import {
  applyHints,
  type Json,
  type Options,
  type OptionValues,
  type SearchSpace,
  UsageError,
  unknownName,
} from "@quantab/core";
import { flawOfSearch } from "@quantab/core/internal";
import type { Parts, Trainer } from "./job.js";
import type { Config } from "./records.js";
import { propose, type Space, valuesOf } from "./tpe.js";

const SECTIONS = ["backbone", "objective", "optimizer", "training"] as const;

/** Search spaces that replace the declared ones, by names such as "backbone.width". Null tunes nothing. */
export type SpaceOverrides = Readonly<Record<string, SearchSpace | null>>;

/** What a search varies. */
export interface Tunable {
  readonly parts: Parts;
  /** Its names are such as "backbone.width". */
  readonly space: Space;
  /** Every option that is not fixed, tuned or not. */
  readonly free: readonly string[];
  /** The configuration for a trial's draws. */
  configure(draws: OptionValues): Config;
}

/** Tunes each option that declares a search space, unless `config` sets it. */
export function tunable(
  config: Config,
  trainer: Pick<Trainer, "parts">,
  overrides: SpaceOverrides = {},
): Tunable {
  const parts = trainer.parts(config);
  const space: Record<string, SearchSpace> = {};
  const free: string[] = [];
  for (const section of SECTIONS) {
    const declared: Options =
      (section === "training" ? parts.training : parts[section]?.definition.options) ?? {};
    const hints = (section !== "backbone" && parts.backbone?.definition.hints[section]) || {};
    for (const [option, declaration] of Object.entries(applyHints(declared, hints))) {
      if (sectionOf(config, section)[option] !== undefined) continue;
      const name = `${section}.${option}`;
      free.push(name);
      const search = name in overrides ? overrides[name] : declaration.search;
      if (!search) continue;
      const flaw = flawOfSearch(search);
      if (flaw) {
        throw new UsageError(`The search space of "${name}" is wrong. ${flaw}`, {
          code: "bad_option",
          option: name,
        });
      }
      // A flag belongs to the plugin that names it: RealMLP's governs its own options and those it hints at.
      const owner = hints[option]?.search ? "backbone" : section;
      const when = search.when && { ...search.when, flag: `${owner}?${search.when.flag}` };
      space[name] = when ? { ...search, when } : search;
    }
  }
  const configure = (draws: OptionValues): Config => {
    const configured: Record<string, Json> = { ...config };
    for (const [name, value] of Object.entries(valuesOf(space, draws))) {
      const [section, option] = name.split(".") as [(typeof SECTIONS)[number], string];
      const plugin = section === "training" ? undefined : parts[section];
      configured[section] = {
        ...(plugin && { name: plugin.name }),
        ...sectionOf(configured, section),
        [option]: value,
      };
    }
    return configured;
  };
  // A space that its option cannot take, such as a width without a step, is refused before any run.
  if (Object.keys(overrides).length > 0) {
    for (let number = 0; number < 20; number++)
      trainer.parts(configure(propose(space, [], { seed: 0, number })));
  }
  return { parts, space, free, configure };
}

/** Refuses an override that applies to nothing. */
export function checkOverrides(overrides: SpaceOverrides | undefined, free: readonly string[]): void {
  for (const name of Object.keys(overrides ?? {})) {
    if (!free.includes(name)) throw unknownName("tunable option", name, [...new Set(free)]);
  }
}

function sectionOf(config: Config, section: string): OptionValues {
  const value = config[section];
  return typeof value === "object" && value !== null ? (value as OptionValues) : {};
}
