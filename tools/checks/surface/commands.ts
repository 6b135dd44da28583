/** The command line as plain data, and what would break a script that was written against an earlier one. */
import type { Argument, Command, Option } from "commander";

/** A command, a flag or an argument. */
interface Word {
  /** Whether a call must have it. */
  readonly required?: boolean;
  /** Whether a flag takes a value. */
  readonly value?: "always" | "perhaps";
  readonly variadic?: boolean;
  readonly choices?: readonly string[];
}

/** By what is typed, such as "fit", "fit --out" and "fit argument 1". */
export type Commands = Readonly<Record<string, Word>>;

export function readCommands(command: Command, path: string = command.name()): Commands {
  const common = ({ variadic, argChoices }: Argument | Option): Word => ({
    variadic: variadic || undefined,
    choices: argChoices,
  });
  const words: Record<string, Word> = { [path]: {} };
  for (const [i, argument] of command.registeredArguments.entries())
    words[`${path} argument ${i + 1}`] = { ...common(argument), required: argument.required || undefined };
  for (const option of command.options) {
    const value = option.required ? "always" : option.optional ? "perhaps" : undefined;
    for (const flag of [option.long, option.short].filter(Boolean))
      words[`${path} ${flag}`] = { ...common(option), required: option.mandatory || undefined, value };
  }
  for (const inner of command.commands)
    for (const name of [inner.name(), ...inner.aliases()])
      Object.assign(words, readCommands(inner, `${path} ${name}`));
  return words;
}

export function compareCommands(before: Commands, after: Commands): string[] {
  const narrowed = Object.entries(before).flatMap(([key, old]) => {
    const now = after[key];
    if (!now) return `${key}: is gone`;
    if (now.value !== old.value && !(old.value && now.value === "perhaps"))
      return `${key}: takes its value in another way`;
    if (old.variadic && !now.variadic) return `${key}: takes only one value`;
    const fewer = now.choices && !old.choices?.every((choice) => now.choices?.includes(choice));
    return fewer ? `${key}: has fewer choices` : [];
  });
  const required = Object.keys(after).filter(
    (key) =>
      after[key].required && !before[key]?.required && key.replace(/ (-\S+|argument \d+)$/, "") in before,
  );
  return [...narrowed, ...required.map((key) => `${key}: is now required`)];
}
