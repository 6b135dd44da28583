/** What the loaders' options share. */
import { UsageError } from "@quantab/core";

/** The value of an option that has no sensible default. */
export function required<Value>(loader: string, option: string, value: Value): Value {
  if (value) return value;
  throw new UsageError(`The loader "${loader}" needs the option "${option}".`, {
    code: "bad_option",
    option,
  });
}

/** The names in "a, b". */
export function splitNames(names: string): string[] {
  return names
    .split(",")
    .map((name) => name.trim())
    .filter((name) => name !== "");
}

/** Choose among a benchmark's official splits. */
export const SPLIT_OPTIONS = {
  repeat: { type: "integer", default: 0, min: 0, description: "The repeat of the official split." },
  fold: { type: "integer", default: 0, min: 0, description: "The fold of the official split." },
} as const;
