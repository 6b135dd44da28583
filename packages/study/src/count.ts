import { UsageError } from "@quantab/core";

/** Refuses what is not a whole number from 1 to `most`. */
export function checkCount(name: string, value: number, most = 1024): void {
  if (!Number.isInteger(value) || value < 1 || value > most) {
    throw new UsageError(`"${name}" must be a whole number from 1 to ${most}, not ${value}.`, {
      code: "bad_option",
      option: name,
    });
  }
}
